package io.nightgrid.protocol.enrollment;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The node names and addresses that one join file may enroll. The scope is kept in a ConfigMap
 * beside the operator, where desktops can't change it, and outlives the file's token.
 *
 * @param id the public half of the bootstrap token
 * @param names node names; one that ends in {@code *} stands for all that begin so
 * @param networks the ranges in which the desktops' addresses lie
 */
public record EnrollmentScope(int version, String id, List<String> names, List<String> networks) {
  public static final int VERSION = 1;

  /** The group of every join file's token. */
  public static final String GROUP = "system:bootstrappers:nightgrid";

  /** Label of the ConfigMap and of the token's Secret. Its value is the id. */
  public static final String LABEL = "nightgrid.io/enrolment";

  /** The ConfigMap's one entry. */
  public static final String ENTRY = "enrolment";

  public static final String CLIENT_SIGNER = "kubernetes.io/kube-apiserver-client-kubelet";
  public static final String SERVING_SIGNER = "kubernetes.io/kubelet-serving";

  /** A certificate can't be revoked, so none lasts longer than this. */
  public static final Duration CERTIFICATE_LIFETIME = Duration.ofDays(90);

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,252}\\*?");

  public EnrollmentScope {
    names = List.copyOf(names);
    networks = List.copyOf(networks);
    for (String name : names) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "\"%s\" is neither a node's name nor the start of one followed by *. Write it like ws-*."
                .formatted(name));
      }
    }
    networks.forEach(CidrRange::parse);
  }

  public static EnrollmentScope parse(String json) throws WireFormatException {
    return VersionedJson.read(json, EnrollmentScope.class, VERSION);
  }

  /** Returns the name by which the API server knows whoever presents the token. */
  public String user() {
    return "system:bootstrap:" + id;
  }

  public boolean covers(String node) {
    return names.stream()
        .anyMatch(
            name ->
                name.endsWith("*") ? node.startsWith(name.replace("*", "")) : node.equals(name));
  }

  public boolean covers(InetAddress address) {
    return networks.stream().map(CidrRange::parse).anyMatch(network -> network.contains(address));
  }
}
