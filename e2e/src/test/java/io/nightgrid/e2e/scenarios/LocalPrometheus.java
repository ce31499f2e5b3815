package io.nightgrid.e2e.scenarios;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** A real Prometheus on loopback, which scrapes one address each second. */
final class LocalPrometheus implements AutoCloseable {
  private static final String CONFIG =
      """
      scrape_configs:
        - job_name: nightgrid-operator
          scrape_interval: 1s
          metrics_path: %s
          static_configs: [{targets: ["%s"]}]
      """;

  private final String address = "127.0.0.1:" + ProcessSandbox.freePort();
  private final BackgroundProcess daemon;

  LocalPrometheus(ProcessSandbox sandbox, URI target) {
    Path folder = UncheckedFiles.privateFolder(sandbox.folder().resolve("prometheus"));
    Path config =
        UncheckedFiles.write(
            folder.resolve("config.yaml"),
            CONFIG.formatted(target.getPath(), target.getAuthority()));
    daemon =
        sandbox.start(
            "prometheus",
            List.of(
                CheckoutPaths.tool("prometheus"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address),
            Map.of());
    daemon.await("Prometheus is ready", this::isReady);
  }

  /** Returns the values of the series that a query finds now. A query that is wrong throws. */
  List<Double> values(String query) {
    return values(query, Instant.now());
  }

  List<Double> values(String query, Instant at) {
    return ask("query?time=" + at + "&query=", query)
        .required("result")
        .valueStream()
        .map(series -> Double.valueOf(series.at("/value/1").asText()))
        .toList();
  }

  /** Waits until the query finds one series, and returns its value. */
  double await(String query) {
    return Poller.forValue(
            "Prometheus finds " + query,
            () -> Optional.of(values(query)).filter(found -> found.size() == 1))
        .get(0);
  }

  /** Returns the labels of every series that the selector has ever matched. */
  List<JsonNode> series(String selector) {
    return ask("series?match%5B%5D=", selector).valueStream().toList();
  }

  @Override
  public void close() {
    daemon.close();
  }

  private boolean isReady() {
    try {
      return !get("/-/ready").isEmpty();
    } catch (IOException notYet) {
      return false;
    }
  }

  private JsonNode ask(String call, String query) {
    String path = "/api/v1/" + call + URLEncoder.encode(query, StandardCharsets.UTF_8);
    return Uncheck.get(() -> new ObjectMapper().readTree(get(path))).required("data");
  }

  private String get(String path) throws IOException {
    return IOUtils.toString(URI.create("http://" + address + path), StandardCharsets.UTF_8);
  }
}
