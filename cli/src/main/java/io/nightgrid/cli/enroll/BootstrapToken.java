package io.nightgrid.cli.enroll;

import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** A Kubernetes bootstrap token. Its id is public. */
record BootstrapToken(String id, String secret) {
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789";

  static BootstrapToken random() {
    return new BootstrapToken(randomText(6), randomText(16));
  }

  String text() {
    return id + "." + secret;
  }

  /** Returns the Secret by which the API server knows the token. */
  Map<String, Object> manifest(Instant expires) {
    return Map.of(
        "apiVersion", "v1",
        "kind", "Secret",
        "type", "bootstrap.kubernetes.io/token",
        "metadata",
            Map.of(
                "namespace",
                "kube-system",
                "name",
                "bootstrap-token-" + id,
                "labels",
                Map.of(EnrollmentScope.LABEL, id)),
        "stringData",
            Map.of(
                "description",
                "Lets Nightgrid desktops ask for their first certificate.",
                "token-id",
                id,
                "token-secret",
                secret,
                "expiration",
                expires.toString(),
                "usage-bootstrap-authentication",
                "true",
                "auth-extra-groups",
                EnrollmentScope.GROUP));
  }

  private static String randomText(int length) {
    return new SecureRandom()
        .ints(length, 0, ALPHABET.length())
        .mapToObj(index -> ALPHABET.substring(index, index + 1))
        .collect(Collectors.joining());
  }

  @Override
  public String toString() {
    return "Token[" + id + "]";
  }
}
