package io.nightgrid.agent.pki;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * What a certificate is for.
 *
 * @param address where the node serves; null for its client certificate
 */
public record CertificateSubject(String node, @Nullable InetAddress address) {
  String user() {
    return "system:node:" + node;
  }

  public boolean isServing() {
    return address != null;
  }

  @Override
  public String toString() {
    return address == null
        ? "client certificate of " + node
        : "serving certificate for " + address.getHostAddress();
  }
}
