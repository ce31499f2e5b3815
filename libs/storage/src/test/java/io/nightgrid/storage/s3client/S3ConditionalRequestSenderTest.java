package io.nightgrid.storage.s3client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.testing.JobFolderTestBase;
import io.nightgrid.storage.testing.SeaweedFsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that read If-Match in different ways. An object's ETag is its text. */
class S3ConditionalRequestSenderTest {
  private final Map<String, String> objects = new ConcurrentHashMap<>();
  private BiPredicate<String, String> accepts;
  private HttpServer server;
  private JobOrder.S3 order;
  private S3ConditionalRequestSender requests;

  @BeforeEach
  void listen() throws Exception {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
    String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
    order = new JobOrder.S3("s3://crash/job", endpoint, "us-east-1", "keys");
    requests =
        new S3Bucket(S3ClientFactory.of(order, SeaweedFsServer.CREDENTIALS), "crash").conditional();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"", ""})
  void objectIsReplacedOnlyAsListedWhetherTheServerWantsQuotesOrNot(String quote) throws Exception {
    accepts = (ifMatch, text) -> ifMatch.equals(quote + text + quote);
    String listed = requests.put("plot", "old", S3Precondition.ABSENT);

    String replaced = requests.put("plot", "new", S3Precondition.tagged(listed));
    assertThatThrownBy(() -> requests.put("plot", "stale", S3Precondition.tagged(listed)))
        .isInstanceOfSatisfying(
            S3ErrorResponseException.class, e -> assertThat(e.isLostRace()).isTrue());
    assertThat(objects).containsExactly(Map.entry("/crash/plot", "new"));

    requests.delete("plot", S3Precondition.tagged(replaced));
    assertThat(requests.areHonored("")).isTrue();
    assertThat(objects).isEmpty();
  }

  @Test
  void serverThatIgnoresIfMatchIsRefused() {
    accepts = (ifMatch, text) -> true;
    JobOrder job = JobFolderTestBase.order(new JobOrder.Storage(null, order), "uid", 1, 1);

    assertThatThrownBy(() -> JobStorageFactory.forJob(job, SeaweedFsServer.CREDENTIALS).open())
        .isInstanceOf(JobSetupException.class)
        .hasMessageContainingAll("s3://crash/job", "If-Match");
  }

  @Test
  void uploadIsNotDeletedByAServerThatIgnoresTheConditionOfADelete() throws Exception {
    accepts = (ifMatch, text) -> true;
    String listed = requests.put("plot", "old", S3Precondition.ABSENT);
    requests.put("plot", "mine", S3Precondition.NONE);

    assertThatThrownBy(() -> requests.delete("plot", S3Precondition.tagged(listed)))
        .isInstanceOf(S3ErrorResponseException.class);
    assertThat(objects).containsValue("mine");
  }

  private void answer(HttpExchange call) throws IOException {
    String key = call.getRequestURI().getPath();
    String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
    String ifMatch = call.getRequestHeaders().getFirst("If-Match");
    boolean refused =
        ifMatch == null
            ? call.getRequestHeaders().containsKey("If-None-Match") && objects.containsKey(key)
            : !accepts.test(ifMatch, objects.get(key));
    if (!refused && call.getRequestMethod().equals("PUT")) {
      objects.put(key, body);
    } else if (!refused && call.getRequestMethod().equals("DELETE")) {
      objects.remove(key);
    }
    call.getResponseHeaders().add("ETag", "\"" + objects.get(key) + "\"");
    call.sendResponseHeaders(refused ? 412 : 200, -1);
    call.close();
  }
}
