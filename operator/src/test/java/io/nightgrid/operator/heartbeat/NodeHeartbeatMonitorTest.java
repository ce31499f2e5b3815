package io.nightgrid.operator.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.nightgrid.operator.StubServer;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class NodeHeartbeatMonitorTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final List<String> queries = new CopyOnWriteArrayList<>();

  @Test
  @Timeout(120)
  void oneSilentHostIsGivenUpWithoutAListOfAllLeases() throws IOException {
    try (var server = new StubServer(this::answer);
        KubernetesClient client =
            new KubernetesClientBuilder().withConfig(server.config()).build()) {
      var heartbeats =
          new NodeHeartbeatMonitor(
              client,
              new ReplanSignal(),
              new SchedulerTimings(SECOND, SECOND, SECOND, SECOND, SECOND));
      heartbeats.observe(
          new LeaseBuilder().withNewMetadata().withName("ws-1").endMetadata().build());

      while (heartbeats.alive("ws-1") && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        heartbeats.checkTimeouts(true);
      }

      assertThat(queries).isNotEmpty().allMatch(query -> query.contains("metadata.name=ws-1"));
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    queries.add(String.valueOf(exchange.getRequestURI().getQuery()));
    StubServer.answer(exchange, 200, "{\"metadata\": {}, \"items\": []}");
  }
}
