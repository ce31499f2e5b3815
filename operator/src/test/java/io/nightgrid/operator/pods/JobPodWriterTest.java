package io.nightgrid.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.operator.StubServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class JobPodWriterTest {
  private static final Pod POD =
      new PodBuilder().withNewMetadata().withNamespace("crash").withName("a").endMetadata().build();

  @Test
  void podThatExistsAlreadyIsFound() throws IOException {
    Pod found = createAgainstAConflict(200, "{\"metadata\": {\"uid\": \"earlier\"}}");

    assertThat(found.getMetadata().getUid()).isEqualTo("earlier");
  }

  @Test
  void lostRaceForAQuotaDoesNotPassForAPod() {
    assertThatThrownBy(() -> createAgainstAConflict(404, status(404)))
        .isInstanceOfSatisfying(
            KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(409));
  }

  private static Pod createAgainstAConflict(int codeOfGet, String bodyOfGet) throws IOException {
    HttpHandler answers =
        exchange -> {
          if (exchange.getRequestMethod().equals("POST")) {
            StubServer.answer(exchange, 409, status(409));
          } else {
            StubServer.answer(exchange, codeOfGet, bodyOfGet);
          }
        };
    try (var server = new StubServer(answers);
        KubernetesClient client =
            new KubernetesClientBuilder().withConfig(server.config()).build()) {
      return JobPodWriter.createOrFind(client, POD);
    }
  }

  private static String status(int code) {
    return "{\"kind\": \"Status\", \"apiVersion\": \"v1\", \"code\": %d}".formatted(code);
  }
}
