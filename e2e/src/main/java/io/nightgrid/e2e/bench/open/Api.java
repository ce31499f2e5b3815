package io.nightgrid.e2e.bench.open;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.nightgrid.e2e.fleet.Parallel;
import io.nightgrid.e2e.process.Checkout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The API server as one user sees it. Writes are bare requests: ready text in, nothing parsed. */
record Api(Path kubeconfig, KubernetesClient client) {
  private static final String ADDED = "{\"type\":\"ADDED\"";
  private static final Duration LIMIT = Duration.ofMinutes(10);

  static Api of(Path kubeconfig) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setClientKeyAlgo("EC");
    config.setNoProxy(new String[] {"127.0.0.1"});
    config.setRequestTimeout((int) LIMIT.toMillis());
    return new Api(kubeconfig, new KubernetesClientBuilder().withConfig(config).build());
  }

  Write create(String path, Object body) {
    return new Write("POST", path, "application/json", json(body));
  }

  Write patch(String path, Object body) {
    return new Write("PATCH", path, "application/merge-patch+json", json(body));
  }

  void send(List<Write> writes) {
    Parallel.each(writes, this::send);
  }

  /** Returns the seconds from the start of the work until that many matching pods are bound. */
  double secondsUntilBound(int pods, String label, Runnable work) {
    // Only lines are counted, so that watching takes next to nothing from what is watched.
    String watch =
        "/api/v1/pods?watch=1&resourceVersion=0&fieldSelector=spec.nodeName!%3D&timeoutSeconds="
            + LIMIT.toSeconds()
            + "&labelSelector="
            + label;
    var command =
        new ProcessBuilder(
            Checkout.tool("kubectl"), "--kubeconfig=" + kubeconfig, "get", "--raw", watch);
    Process kubectl = Uncheck.get(command.redirectError(ProcessBuilder.Redirect.INHERIT)::start);
    try {
      long began = System.nanoTime();
      CompletableFuture<Void> done =
          CompletableFuture.runAsync(work)
              .whenComplete(
                  (nothing, failure) -> {
                    if (failure != null) {
                      kubectl.toHandle().destroy();
                    }
                  });
      Stream<String> events = kubectl.inputReader(StandardCharsets.UTF_8).lines();
      long bound = events.filter(line -> line.startsWith(ADDED)).limit(pods).count();
      double seconds = (System.nanoTime() - began) / 1e9;
      done.join();
      if (bound < pods) {
        throw new IllegalStateException("Only %d of %d pods were bound.".formatted(bound, pods));
      }
      return seconds;
    } finally {
      kubectl.destroy();
    }
  }

  /** Returns how many writes of jobs' statuses the API server has taken so far. */
  long statusWrites() {
    return writes("resource=\"dynajobs\"", "subresource=\"status\"");
  }

  long eventWrites() {
    return writes("resource=\"events\"", "subresource=\"\"");
  }

  private long writes(String resource, String subresource) {
    return client
        .raw("/metrics")
        .lines()
        .filter(line -> line.startsWith("apiserver_request_total{code=\"20"))
        .filter(line -> line.contains(resource) && line.contains(subresource))
        .filter(line -> line.matches(".*verb=\"(POST|PUT|PATCH)\".*"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private void send(Write write) {
    var http = client.getHttpClient();
    HttpResponse<String> response =
        http.sendAsync(
                http.newHttpRequestBuilder()
                    .uri(client.getMasterUrl() + write.path())
                    .method(write.method(), write.type(), write.body())
                    .build(),
                String.class)
            .join();
    if (!response.isSuccessful()) {
      throw new IllegalStateException(
          "%s was refused: %s".formatted(write.path(), response.body()));
    }
  }

  private String json(Object value) {
    return client.getKubernetesSerialization().asJson(value);
  }

  /** One request, ready to send. */
  record Write(String method, String path, String type, String body) {}
}
