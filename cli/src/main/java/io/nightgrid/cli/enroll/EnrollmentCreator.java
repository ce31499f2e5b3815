package io.nightgrid.cli.enroll;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.credentials.ApiServerUrl;
import io.nightgrid.cli.credentials.SecretFile;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import io.nightgrid.protocol.enrollment.JoinFile;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes an enrollment: its scope and its token in the cluster, and its join file here. */
record EnrollmentCreator(Kubectl kubectl, Request request) {
  private static final int MAX_DAYS = 3650;

  record Request(
      Path file,
      List<String> names,
      List<String> networks,
      int days,
      @Nullable String apiServer,
      String namespace) {}

  /** Returns what to tell the administrator. No token is made unless its file has been written. */
  List<String> run(Instant now) {
    BootstrapToken token = BootstrapToken.random();
    EnrollmentScope scope = scopeOf(token);
    JsonNode kubeconfig = kubectl.json("", "config", "view", "--minify", "--flatten");
    var cluster = ApiJson.bind(kubeconfig.at("/clusters/0/cluster"), KubeconfigCluster.class);
    URI server =
        ApiServerUrl.parse(Objects.requireNonNullElse(request.apiServer(), cluster.server()));
    String authority = authority(cluster);
    List<String> keys = List.of(orderKey());
    var join = new JoinFile(JoinFile.VERSION, server.toString(), authority, token.text(), keys);
    new EnrollmentSafetyCheck(kubectl, scope).check(server);

    Instant expires = now.plus(Duration.ofDays(request.days())).truncatedTo(ChronoUnit.SECONDS);
    SecretFile.create(request.file(), VersionedJson.write(join) + "\n");
    try {
      kubectl.json(configMap(token, scope).toString(), "create", "--filename=-");
      kubectl.json(token.manifest(expires).toString(), "create", "--filename=-");
    } catch (KubectlException e) {
      throw new CommandException(
          ExitCode.of(e),
          "%s Delete %s, and undo the rest with: %s"
              .formatted(e.getMessage(), request.file(), revocation(token)),
          e);
    }
    return List.of(
        "Wrote %s. Until %s it admits desktops named %s."
            .formatted(request.file(), expires, String.join(", ", scope.names())),
        "It is a secret. Copy it to /etc/nightgrid/join.json on each desktop, readable by root alone.",
        "To revoke it: " + revocation(token));
  }

  private String revocation(BootstrapToken token) {
    String label = EnrollmentScope.LABEL + "=" + token.id();
    return kubectl.inAnyNamespace().suggest("delete secrets,configmaps -A -l " + label);
  }

  private EnrollmentScope scopeOf(BootstrapToken token) {
    if (request.days() < 1 || request.days() > MAX_DAYS) {
      throw CommandException.usage("--days must be from 1 to " + MAX_DAYS + ".");
    }
    List<String> names = normalize(request.names());
    List<String> networks = normalize(request.networks());
    try {
      return new EnrollmentScope(EnrollmentScope.VERSION, token.id(), names, networks);
    } catch (IllegalArgumentException e) {
      throw CommandException.usage(String.valueOf(e.getMessage()), e);
    }
  }

  /** An agent lowers the case of its host name, too. */
  private static List<String> normalize(List<String> words) {
    return words.stream().map(word -> word.strip().toLowerCase(Locale.ROOT)).toList();
  }

  private static String authority(KubeconfigCluster cluster) {
    String data = cluster.authorityData();
    if (data.isEmpty()) {
      throw CommandException.refused(
          "Your kubeconfig names no certificate-authority, and desktops need one to trust. Add the cluster's.");
    }
    return new String(Base64.getDecoder().decode(data), US_ASCII);
  }

  private String orderKey() {
    String namespace = "--namespace=" + request.namespace();
    JsonNode found =
        kubectl.json(
            "", "get", "configmap", OrderSigningKeys.RESOURCE, namespace, "--ignore-not-found");
    String key =
        ApiJson.bind(found, ConfigMap.class).data().getOrDefault(OrderSigningKeys.PUBLIC_ENTRY, "");
    if (key.isBlank()) {
      throw CommandException.refused(
          "Namespace %s has no ConfigMap %s. Start the operator first, or name its namespace with --namespace."
              .formatted(request.namespace(), OrderSigningKeys.RESOURCE));
    }
    return key.strip();
  }

  private ObjectNode configMap(BootstrapToken token, EnrollmentScope scope) {
    ObjectNode object =
        token.labeledObject("ConfigMap", request.namespace(), "nightgrid-enrolment-" + scope.id());
    object.putObject("data").put(EnrollmentScope.ENTRY, VersionedJson.write(scope));
    return object;
  }

  record KubeconfigCluster(
      String server, @JsonProperty("certificate-authority-data") String authorityData) {}

  record ConfigMap(Map<String, String> data) {}
}
