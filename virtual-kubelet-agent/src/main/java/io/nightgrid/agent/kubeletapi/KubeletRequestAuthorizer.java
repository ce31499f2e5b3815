package io.nightgrid.agent.kubeletapi;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpsExchange;
import io.nightgrid.agent.kubeletapi.AccessReviewer.Access;
import io.nightgrid.agent.pki.KubernetesUser;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Authenticates and authorizes callers as a kubelet does. Every desktop has a certificate from the
 * cluster's authority, so a certificate only says who is asking, and the API server says whether
 * they may.
 */
final class KubeletRequestAuthorizer {
  private static final Duration CACHE_TTL = Duration.ofMinutes(2);
  private static final String BEARER = "Bearer ";

  private final ExpiringCache<String, Optional<KubernetesUser>> tokens;
  private final ExpiringCache<Access, Boolean> decisions;

  KubeletRequestAuthorizer(AccessReviewer reviewer) {
    tokens = new ExpiringCache<>(CACHE_TTL, reviewer::authenticate);
    decisions = new ExpiringCache<>(CACHE_TTL, reviewer::allows);
  }

  void authorize(HttpsExchange request, String subresource) throws HttpStatusException {
    try {
      KubernetesUser user =
          authenticate(request)
              .orElseThrow(() -> new HttpStatusException(HTTP_UNAUTHORIZED, "Unauthorized"));
      String verb = request.getRequestMethod().equals("GET") ? "get" : "create";
      if (!decisions.get(new Access(user, verb, subresource))) {
        throw new HttpStatusException(
            HTTP_FORBIDDEN,
            "User %s may not %s nodes/%s of this node.".formatted(user.user(), verb, subresource));
      }
    } catch (IOException e) {
      throw new HttpStatusException(
          HTTP_UNAVAILABLE, "The node can't ask the API server about you.");
    }
  }

  private Optional<KubernetesUser> authenticate(HttpsExchange request) throws IOException {
    try {
      var certificate = (X509Certificate) request.getSSLSession().getPeerCertificates()[0];
      // The handshake has checked the chain, but a connection can outlast a certificate.
      certificate.checkValidity();
      return Optional.of(KubernetesUser.of(certificate)).filter(user -> !user.user().isEmpty());
    } catch (SSLPeerUnverifiedException | CertificateException noCertificate) {
      String header = request.getRequestHeaders().getFirst("Authorization");
      return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
          ? tokens.get(header.substring(BEARER.length()).strip())
          : Optional.empty();
    }
  }

  /** Caches a few values for a while, so that a scrape costs the API server nothing. */
  private static final class ExpiringCache<Q, A> {
    private static final int SIZE = 64;

    private final Duration timeToLive;
    private final Loader<Q, A> loader;
    private final Map<Q, Entry<A>> entries = new LinkedHashMap<>();

    interface Loader<Q, A> {
      A load(Q key) throws IOException;
    }

    private record Entry<A>(A answer, long nanos) {}

    ExpiringCache(Duration timeToLive, Loader<Q, A> loader) {
      this.timeToLive = timeToLive;
      this.loader = loader;
    }

    A get(Q key) throws IOException {
      synchronized (entries) {
        Entry<A> known = entries.get(key);
        if (known != null && System.nanoTime() - known.nanos() < timeToLive.toNanos()) {
          return known.answer();
        }
      }
      A answer = loader.load(key);
      synchronized (entries) {
        entries.remove(key);
        entries.put(key, new Entry<>(answer, System.nanoTime()));
        if (entries.size() > SIZE) {
          entries.remove(entries.keySet().iterator().next());
        }
      }
      return answer;
    }
  }
}
