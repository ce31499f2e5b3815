package io.nightgrid.protocol.enrollment;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import java.util.Objects;

/**
 * All that a new desktop needs to join a cluster and to trust its operator.
 *
 * @param server the API server's URL
 * @param certificateAuthority the cluster's CA, as PEM
 * @param token a bootstrap token, good only for asking for a desktop's first certificate
 * @param orderKeys the keys that sign run orders, in the text form of {@code OrderSigningKeys}
 */
public record JoinFile(
    int version, String server, String certificateAuthority, String token, List<String> orderKeys) {
  public static final int VERSION = 1;

  public JoinFile {
    Objects.requireNonNull(server, "server");
    Objects.requireNonNull(certificateAuthority, "certificateAuthority");
    Objects.requireNonNull(token, "token");
    orderKeys = List.copyOf(orderKeys);
  }

  public static JoinFile parse(String json) throws WireFormatException {
    return VersionedJson.read(json, JoinFile.class, VERSION);
  }

  @Override
  public String toString() {
    return "JoinFile[" + server + "]";
  }
}
