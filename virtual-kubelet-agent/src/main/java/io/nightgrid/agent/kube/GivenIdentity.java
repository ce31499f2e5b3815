package io.nightgrid.agent.kube;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.identity.Credential;
import io.nightgrid.agent.identity.CredentialFile;
import io.nightgrid.agent.identity.NewKey;
import io.nightgrid.agent.identity.Subject;
import io.nightgrid.agent.identity.Trust;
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
final class GivenIdentity implements Identity {
  private final URI server;
  private final TrustManager[] trust;
  private final Login login;
  private final Credential serving;

  GivenIdentity(AgentConfig agent, String version) throws IOException {
    Config config = Clients.read(agent.kubeconfig());
    server = URI.create(config.getMasterUrl());
    login = () -> Clients.of(config, version);
    try (InputStream pem =
        CertUtils.getInputStreamFromDataOrFile(config.getCaCertData(), config.getCaCertFile())) {
      if (pem == null) {
        throw new IOException(
            "%s names no certificate-authority. Add the cluster's.".formatted(agent.kubeconfig()));
      }
      trust = Trust.only(new String(pem.readAllBytes(), US_ASCII));
      Optional<Credential> placed = CredentialFile.serving(agent.stateDir()).read();
      serving =
          placed.isPresent()
              ? placed.get()
              : new NewKey(new Subject(agent.nodeName(), null)).selfSigned();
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
  public Optional<Credential> serving(InetAddress address) {
    return Optional.of(serving);
  }

  @Override
  public Duration renew(@Nullable KubernetesClient asNode, InetAddress address) {
    return Duration.ofSeconds(30);
  }
}
