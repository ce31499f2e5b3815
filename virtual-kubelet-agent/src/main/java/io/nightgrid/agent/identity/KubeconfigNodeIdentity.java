package io.nightgrid.agent.identity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.nightgrid.agent.apiclient.NodeClientFactory;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.pki.CertificateSubject;
import io.nightgrid.agent.pki.TlsCredential;
import io.nightgrid.agent.pki.TlsCredentialFile;
import io.nightgrid.agent.pki.UncertifiedKeyPair;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The identity in a kubeconfig. Whoever issued it renews it, and restarts the agent. */
public final class KubeconfigNodeIdentity implements NodeIdentity {
  private final URI server;
  private final TrustManager[] trust;
  private final Login login;
  private final TlsCredential serving;

  public KubeconfigNodeIdentity(AgentConfig agent, String version) throws IOException {
    Config config = NodeClientFactory.read(agent.kubeconfig());
    server = URI.create(config.getMasterUrl());
    login = () -> NodeClientFactory.of(config, version);
    try (InputStream pem =
        CertUtils.getInputStreamFromDataOrFile(config.getCaCertData(), config.getCaCertFile())) {
      if (pem == null) {
        throw new IOException(
            "%s names no certificate-authority. Add the cluster's.".formatted(agent.kubeconfig()));
      }
      trust = TlsCredential.trustManagers(new String(pem.readAllBytes(), US_ASCII));
      var subject = new CertificateSubject(agent.nodeName(), null);
      Optional<TlsCredential> placed = TlsCredentialFile.serving(agent.stateDir()).read();
      serving = placed.isPresent() ? placed.get() : new UncertifiedKeyPair(subject).selfSigned();
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "The certificate-authority of %s can't be used: %s."
              .formatted(agent.kubeconfig(), e.getMessage()),
          e);
    }
  }

  @Override
  public URI server() {
    return server;
  }

  @Override
  public TrustManager[] trust() {
    return trust.clone();
  }

  @Override
  public Optional<Login> login() {
    return Optional.of(login);
  }

  @Override
  public Optional<TlsCredential> servingCredential(InetAddress address) {
    return Optional.of(serving);
  }

  @Override
  public Duration renew(@Nullable KubernetesClient asNode, InetAddress address) {
    return Duration.ofSeconds(30);
  }
}
