package io.nightgrid.cli.enroll;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.security.SecureRandom;
import java.time.Instant;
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
  ObjectNode manifest(Instant expires) {
    ObjectNode object = labeledObject("Secret", "kube-system", "bootstrap-token-" + id);
    object
        .put("type", "bootstrap.kubernetes.io/token")
        .putObject("stringData")
        .put("description", "Lets Nightgrid desktops ask for their first certificate.")
        .put("token-id", id)
        .put("token-secret", secret)
        .put("expiration", expires.toString())
        .put("usage-bootstrap-authentication", "true")
        .put("auth-extra-groups", EnrollmentScope.GROUP);
    return object;
  }

  /** Returns a manifest with the label by which one command revokes the whole enrollment. */
  ObjectNode labeledObject(String kind, String namespace, String name) {
    ObjectNode object = ApiJson.object().put("apiVersion", "v1").put("kind", kind);
    ObjectNode metadata =
        object.putObject("metadata").put("namespace", namespace).put("name", name);
    metadata.putObject("labels").put(EnrollmentScope.LABEL, id);
    return object;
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
