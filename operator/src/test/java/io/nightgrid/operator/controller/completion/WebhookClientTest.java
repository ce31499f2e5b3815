package io.nightgrid.operator.controller.completion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.completion.CompletionActions;
import io.nightgrid.scheduler.model.job.JobId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookClientTest {
  private static final Instant NOW = Samples.NOW;

  @ParameterizedTest
  @CsvSource({"a:b, Basic YTpi", "token, Basic dG9rZW46"})
  void onlyASuccessCountsAndCredentialsGoInAHeader(String credentials, String header)
      throws IOException {
    var heard = new CopyOnWriteArrayList<String>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          heard.add(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(heard.size() == 1 ? 307 : 204, -1);
          exchange.close();
        });
    server.start();
    try {
      var webhook =
          new WebhookClient(
              "http://%s@127.0.0.1:%s/x\n".formatted(credentials, server.getAddress().getPort()));

      assertThat(webhook.post("{}")).contains("HTTP status 307");
      assertThat(webhook.post("{}")).isEmpty();
      assertThat(heard).containsExactly(header, header);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void wrongUrlIsRefusedWithoutBeingQuoted() {
    for (String url : List.of("ftp://127.0.0.1/s3cret", "http://127.0.0.1/a s3cret", "s3cret")) {
      assertThatThrownBy(() -> new WebhookClient(url))
          .hasMessageContaining("NIGHTGRID_WEBHOOK_URL")
          .hasMessageNotContaining("s3cret")
          .hasNoCause();
    }
  }

  @Test
  void refusedNotificationGoesLastAfterADelayThatDoublesUpToAMinute() {
    CompletionActions.Notification refused = notice("refused");
    CompletionActions.Notification other = notice("other");
    List<CompletionActions.Notification> due = List.of(refused, other);
    var retries = new WebhookRetryQueue();

    for (int seconds : List.of(1, 2, 4, 8, 16, 32, 60, 60)) {
      retries.failed(refused, NOW);
      assertThat(retries.order(due, NOW.plusSeconds(seconds).minusMillis(1))).isEmpty();
      assertThat(retries.order(due, NOW.plusSeconds(seconds))).containsExactly(other, refused);
    }
    retries.delivered(other);
    assertThat(retries.order(due, NOW.plusSeconds(60))).containsExactly(refused);
  }

  private static CompletionActions.Notification notice(String name) {
    var id = new JobId("crash", name, "uid-" + name);
    var job = new CompletionActions.Job(id, "1", NOW, NOW, null, false, null, List.of(), List.of());
    return new CompletionActions.Notification(null, List.of(job), NOW);
  }
}
