package io.nightgrid.agent.endpoint;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpsExchange;
import io.nightgrid.agent.endpoint.Reviewer.Access;
import io.nightgrid.agent.identity.Client;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Admits callers as a kubelet does. Every desktop has a certificate from the cluster's authority,
 * so a certificate only says who is asking, and the API server says whether they may.
 */
final class Gate {
  private static final Duration MEMORY = Duration.ofMinutes(2);
  private static final String BEARER = "Bearer ";

  private final Memo<String, Optional<Client>> tokens;
  private final Memo<Access, Boolean> verdicts;

  Gate(Reviewer reviewer) {
    tokens = new Memo<>(MEMORY, reviewer::identify);
    verdicts = new Memo<>(MEMORY, reviewer::allows);
  }

  void admit(HttpsExchange request, String subresource) throws Rejection {
    try {
      Client client =
          caller(request).orElseThrow(() -> new Rejection(HTTP_UNAUTHORIZED, "Unauthorized"));
      String verb = request.getRequestMethod().equals("GET") ? "get" : "create";
      if (!verdicts.get(new Access(client, verb, subresource))) {
        throw new Rejection(
            HTTP_FORBIDDEN,
            "User %s may not %s nodes/%s of this node."
                .formatted(client.user(), verb, subresource));
      }
    } catch (IOException e) {
      throw new Rejection(HTTP_UNAVAILABLE, "The node can't ask the API server about you.");
    }
  }

  private Optional<Client> caller(HttpsExchange request) throws IOException {
    try {
      var certificate = (X509Certificate) request.getSSLSession().getPeerCertificates()[0];
      // The handshake has checked the chain, but a connection can outlast a certificate.
      certificate.checkValidity();
      return Optional.of(Client.of(certificate)).filter(client -> !client.user().isEmpty());
    } catch (SSLPeerUnverifiedException | CertificateException noCertificate) {
      String header = request.getRequestHeaders().getFirst("Authorization");
      return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
          ? tokens.get(header.substring(BEARER.length()).strip())
          : Optional.empty();
    }
  }
}
