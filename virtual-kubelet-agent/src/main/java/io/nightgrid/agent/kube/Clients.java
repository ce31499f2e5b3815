package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Objects;

/** Makes the API client from a kubeconfig, and from nothing else in the environment. */
final class Clients {
  private static final String REMEDY =
      "Set kubeconfig to a file that holds this node's certificate.";

  private Clients() {}

  static KubernetesClient of(Path kubeconfig, String agentVersion) throws IOException {
    try {
      Config config = read(kubeconfig);
      config.setUserAgent("nightgrid-agent/" + agentVersion);
      // Longer retries are ours, so that they carry the newest state.
      config.setRequestRetryBackoffLimit(1);
      return new KubernetesClientBuilder().withConfig(config).build();
    } catch (IOException | CertificateException | RuntimeException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new IOException(
          "%s can't be used: %s. %s".formatted(kubeconfig, cause.getMessage(), REMEDY), e);
    }
  }

  private static Config read(Path kubeconfig) throws IOException, CertificateException {
    if (!Files.isReadable(kubeconfig)) {
      throw new IOException("it is missing or unreadable");
    }
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    // Without one, Fabric8 would fall back on an address that nobody chose.
    if (config.getCurrentContext() == null) {
      throw new IOException("it has no current context");
    }
    try (InputStream pem =
        CertUtils.getInputStreamFromDataOrFile(
            config.getClientCertData(), config.getClientCertFile())) {
      if (pem == null) {
        throw new IOException("it has no client certificate");
      }
      // Fabric8 takes every key in PKCS #8 form for an RSA key.
      config.setClientKeyAlgo(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(pem)
              .getPublicKey()
              .getAlgorithm());
    }
    return config;
  }
}
