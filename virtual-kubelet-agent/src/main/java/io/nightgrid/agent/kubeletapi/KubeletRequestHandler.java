package io.nightgrid.agent.kubeletapi;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.protocol.metadata.PodContract;
import java.io.IOException;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the two requests of a kubelet's API that only read: logs and resource metrics. */
final class KubeletRequestHandler implements HttpHandler {
  static final int MAX_FOLLOWERS = 8;

  private static final Pattern LOGS = Pattern.compile("/containerLogs/([^/]+)/([^/]+)/([^/]+)");
  private static final String METRICS = "/metrics/resource";

  private final KubeletRequestAuthorizer authorizer;
  private final Supplier<List<PodReference>> pods;
  private final PodInspector inspector;
  private final Deque<Object> followers = new ConcurrentLinkedDeque<>();

  KubeletRequestHandler(
      AccessReviewer reviewer, Supplier<List<PodReference>> pods, PodInspector inspector) {
    this.authorizer = new KubeletRequestAuthorizer(reviewer);
    this.pods = pods;
    this.inspector = inspector;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try {
      route((HttpsExchange) exchange);
    } catch (HttpStatusException e) {
      respond(exchange, e.status, e.getMessage() + "\n");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      exchange.close();
    }
  }

  private void route(HttpsExchange exchange)
      throws HttpStatusException, IOException, InterruptedException {
    String path = exchange.getRequestURI().getPath();
    authorizer.authorize(exchange, path.equals(METRICS) ? "metrics" : "proxy");
    boolean get = exchange.getRequestMethod().equals("GET");
    Matcher logs = LOGS.matcher(path);
    if (get && path.equals(METRICS)) {
      respond(exchange, HTTP_OK, ResourceMetricsPage.page(pods.get(), inspector, Instant.now()));
    } else if (get && logs.matches()) {
      sendLog(exchange, uidOfStartedPod(logs.group(1), logs.group(2), logs.group(3)));
    } else {
      throw new HttpStatusException(
          HTTP_NOT_FOUND,
          "A Nightgrid node serves only logs and resource metrics. It has no exec, attach or port-forward.");
    }
  }

  /** The UID names the file, so nothing that a caller writes becomes part of a path. */
  private String uidOfStartedPod(String namespace, String name, String container)
      throws HttpStatusException {
    String missing = "This node has no pod %s/%s.".formatted(namespace, name);
    PodReference pod =
        pods.get().stream()
            .filter(each -> each.namespace().equals(namespace) && each.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new HttpStatusException(HTTP_NOT_FOUND, missing));
    if (pod.startedAt() == null || !container.equals(PodContract.CONTAINER)) {
      throw new HttpStatusException(
          HTTP_BAD_REQUEST,
          "Container %s of pod %s has not run here. kubectl describe says why."
              .formatted(container, name));
    }
    return pod.uid();
  }

  private void sendLog(HttpExchange exchange, String uid)
      throws HttpStatusException, IOException, InterruptedException {
    var query = PodLogOptions.parse(exchange.getRequestURI().getRawQuery(), Instant.now());
    exchange.getResponseHeaders().set("Content-Type", "text/plain");
    // A caller that has left shows only at the next write, which a quiet pod never causes. So the
    // oldest follower is dropped to make room.
    if (query.follow() && followers.add(exchange) && followers.size() > MAX_FOLLOWERS) {
      followers.poll();
    }
    try {
      exchange.sendResponseHeaders(HTTP_OK, 0);
      var log = new PodLogStreamer(query, exchange.getResponseBody());
      log.send(
          inspector.logFile(uid), () -> followers.contains(exchange) && inspector.isPresent(uid));
    } finally {
      followers.remove(exchange);
    }
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
