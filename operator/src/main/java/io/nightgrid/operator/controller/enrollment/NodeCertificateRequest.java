package io.nightgrid.operator.controller.enrollment;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request for a node's certificate.
 *
 * @param user the requester, as authenticated by the API server
 * @param joining whether the requester used a join file's token
 * @param lifetime null where the signer is left to choose
 * @param claim null unless the request names one node, IP addresses and nothing else
 */
record NodeCertificateRequest(
    String user,
    boolean joining,
    boolean serving,
    Set<String> usages,
    @Nullable Duration lifetime,
    @Nullable Claim claim) {
  static final String NODE_PREFIX = "system:node:";

  /** What the certificate would say. {@code key} is the fingerprint of its public key. */
  record Claim(String node, List<InetAddress> addresses, String key) {}

  /** Returns the node that the decision is about, or "" if there is none. */
  String node() {
    if (joining) {
      return claim == null ? "" : claim.node();
    }
    return user.startsWith(NODE_PREFIX) ? user.substring(NODE_PREFIX.length()) : "";
  }
}
