package io.nightgrid.cli.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.users.LocalProgram;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/**
 * Has the cluster's signer issue people's certificates.
 *
 * <p>Kubernetes can't revoke a certificate. So each is for a user name with a random suffix, which
 * loses its rights when the person is removed, and is never given out again.
 */
record ClientCertificateIssuer(Kubectl kubectl) {
  private static final String NAME_PREFIX = "nightgrid:";
  private static final String SIGNER = "kubernetes.io/kube-apiserver-client";
  private static final String REQUEST_START = "-----BEGIN CERTIFICATE REQUEST-----";
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A certificate's common name has 64 characters at most. */
  private static final int MAX_ACCOUNT_LENGTH = 32;

  static String newUserName(String account) {
    String plain = account.replaceAll("[^A-Za-z0-9._@-]", "_");
    var suffix = new byte[6];
    RANDOM.nextBytes(suffix);
    return NAME_PREFIX
        + plain.substring(0, Math.min(plain.length(), MAX_ACCOUNT_LENGTH))
        + ":"
        + HexFormat.of().formatHex(suffix);
  }

  /** Tells the names from {@link #newUserName} from those of the site's own sign-in. */
  static boolean isIssuedName(String kubernetesUser) {
    return kubernetesUser.matches(NAME_PREFIX + "[A-Za-z0-9._@-]+:[0-9a-f]{12}");
  }

  /** The signer may give a shorter life than is asked for. */
  ClientCertificate issue(String kubernetesUser, Duration lifetime) {
    String command =
        "openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=";
    LocalProgram openssl = LocalProgram.run("", List.of((command + kubernetesUser).split(" ")));
    int start = openssl.output().indexOf(REQUEST_START);
    if (openssl.exitCode() != 0 || start <= 0) {
      throw CommandException.unavailable(
          "openssl made no key. Check its installation. " + openssl.errors());
    }
    String request = request(openssl.output().substring(start), lifetime).toString();
    String name = ObjectMetadata.of(kubectl.json(request, "create", "--filename=-")).name();
    try {
      kubectl.run("", "certificate", "approve", name);
      return new ClientCertificate(
          awaitCertificate(name), ClientCertificate.encode(openssl.output().substring(0, start)));
    } finally {
      kubectl.run("", "delete", "csr", name, "--wait=false");
    }
  }

  private String awaitCertificate(String name) {
    try {
      return kubectl.run(
          "",
          "wait",
          "csr/" + name,
          "--for=jsonpath={.status.certificate}",
          "--timeout=50s",
          "--output=jsonpath={.status.certificate}");
    } catch (KubectlException e) {
      throw CommandException.unavailable(
          ("The cluster's signer %s issued no certificate. Check that kube-controller-manager runs."
                  + " If the cluster issues none, have people sign in with OIDC, and give --kubernetes-user.")
              .formatted(SIGNER),
          e);
    }
  }

  private static ObjectNode request(String pem, Duration lifetime) {
    ObjectNode request =
        ApiJson.object()
            .put("apiVersion", "certificates.k8s.io/v1")
            .put("kind", "CertificateSigningRequest");
    request.putObject("metadata").put("generateName", "nightgrid-user-");
    request
        .putObject("spec")
        .put("request", ClientCertificate.encode(pem))
        .put("signerName", SIGNER)
        .put("expirationSeconds", lifetime.toSeconds())
        .putArray("usages")
        .add("digital signature")
        .add("client auth");
    return request;
  }
}
