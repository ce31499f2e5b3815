package io.nightgrid.operator.leaderelection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.operator.StubServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FencedClientFactoryTest {
  @Test
  @Timeout(120)
  void answerWhoseBodyNeverComesIsGivenUpAndTheNextIsRead() throws IOException {
    try (var server = new StubServer(FencedClientFactoryTest::stallOnOneNode);
        KubernetesClient client = client(server.config())) {
      assertThatThrownBy(() -> client.nodes().withName("stalled").get())
          .isInstanceOf(KubernetesClientException.class)
          .hasRootCauseInstanceOf(TimeoutException.class);
      assertThat(client.nodes().withName("ws-1").get().getMetadata().getName()).isEqualTo("ws-1");
    }
  }

  private static void stallOnOneNode(HttpExchange exchange) throws IOException {
    if (exchange.getRequestURI().getPath().endsWith("/stalled")) {
      exchange.sendResponseHeaders(200, 100);
      exchange.getResponseBody().write('{');
      exchange.getResponseBody().flush();
    } else {
      StubServer.answer(exchange, 200, "{\"metadata\": {\"name\": \"ws-1\"}}");
    }
  }

  private static KubernetesClient client(Config config) {
    config.setRequestTimeout(300);
    var fence = new LeadershipFence(new Given(Optional.empty(), Duration.ofSeconds(15)));
    return FencedClientFactory.of(new KubernetesSerialization(), config, fence);
  }

  private record Given(Optional<String> pod, Duration leaseTime)
      implements LeaderElectionSettings {}
}
