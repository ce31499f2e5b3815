package io.nightgrid.e2e.bench.open;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.nightgrid.e2e.fleet.Parallel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The API server as one user sees it. Writes are bare requests: ready text in, nothing parsed. */
record Api(KubernetesClient client) {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  static Api of(Path kubeconfig) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setClientKeyAlgo("EC");
    config.setNoProxy(new String[] {"127.0.0.1"});
    config.setRequestTimeout((int) LIMIT.toMillis());
    return new Api(new KubernetesClientBuilder().withConfig(config).build());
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
    var bound = new Bound(pods);
    Watch watch =
        client
            .pods()
            .inAnyNamespace()
            .withLabel(label)
            .withoutField("spec.nodeName", "")
            .watch(bound);
    try (watch) {
      long began = System.nanoTime();
      work.run();
      return (bound.all.orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS).join() - began) / 1e9;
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

  private static final class Bound implements Watcher<Pod> {
    private final CompletableFuture<Long> all = new CompletableFuture<>();
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final int wanted;

    Bound(int wanted) {
      this.wanted = wanted;
    }

    @Override
    public void eventReceived(Watcher.Action action, Pod pod) {
      if (seen.add(pod.getMetadata().getName()) && seen.size() == wanted) {
        all.complete(System.nanoTime());
      }
    }

    @Override
    public void onClose(WatcherException cause) {
      all.completeExceptionally(cause);
    }
  }
}
