package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.identity.Credential;
import io.nightgrid.agent.identity.CredentialFile;
import io.nightgrid.agent.identity.Renewal;
import io.nightgrid.agent.identity.Subject;
import io.nightgrid.agent.identity.Trust;
import io.nightgrid.protocol.enrollment.JoinFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * An identity that the agent gets with a join file's token, and renews as the node. The token is
 * shown again only if the client certificate is lost or has expired.
 */
final class EnrolledIdentity implements Identity {
  private final JoinFile join;
  private final URI server;
  private final String version;
  private final Subject node;
  private final TrustManager[] trust;
  private final Renewal client;
  private final Renewal serving;
  private @Nullable KubernetesClient withToken;

  EnrolledIdentity(AgentConfig agent, AgentConfig.Join join, String version) throws IOException {
    this.join = join.file();
    this.version = version;
    node = new Subject(agent.nodeName(), null);
    client = new Renewal(CredentialFile.client(agent.stateDir()));
    serving = new Renewal(CredentialFile.serving(agent.stateDir()));
    try {
      server = URI.create(this.join.server());
      if (!"https".equals(server.getScheme()) || server.getHost() == null) {
        throw new IllegalArgumentException("its server is no https URL");
      }
      trust = Trust.only(this.join.certificateAuthority());
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          "%s can't be used: %s. Write it with \"kubectl nightgrid enroll\"."
              .formatted(join.path(), e.getMessage()),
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
  public Optional<Login> login() throws GeneralSecurityException {
    return client.current(node, Instant.now()).map(own -> new WithCertificate(this, own));
  }

  @Override
  public Optional<Credential> serving(InetAddress address) throws GeneralSecurityException {
    return serving.current(new Subject(node.node(), address), Instant.now());
  }

  @Override
  public Duration renew(@Nullable KubernetesClient asNode, InetAddress address)
      throws GeneralSecurityException, IOException {
    Instant now = Instant.now();
    if (asNode == null) {
      if (withToken == null) {
        withToken = Clients.withToken(server, trust, join.token(), version);
        client.abandonRequest();
      }
      return client.advance(node, new SigningRequests(withToken), now);
    }
    if (withToken != null) {
      withToken.close();
      withToken = null;
    }
    var issuer = new SigningRequests(asNode);
    return Collections.min(
        List.of(
            client.advance(node, issuer, now),
            serving.advance(new Subject(node.node(), address), issuer, now)));
  }

  private record WithCertificate(EnrolledIdentity of, Credential credential) implements Login {
    @Override
    public KubernetesClient connect() throws GeneralSecurityException, IOException {
      return Clients.withCertificate(of.server, of.trust, credential.keyManagers(), of.version);
    }
  }
}
