package io.nightgrid.e2e.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.wire.VersionedJson;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.function.Uncheck;

/** Stands in for the agents' work on pods: each runs once it is bound, and stops when asked. */
public final class SimulatedPodRunner implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OURS = "labelSelector=" + PodContract.JOB_UID;

  private final RawApiClient admin;
  private final ExecutorService agents = Executors.newFixedThreadPool(17);
  private final Set<String> started = ConcurrentHashMap.newKeySet();
  private volatile Process watch;

  public SimulatedPodRunner(RawApiClient admin) {
    this.admin = admin;
    watch = admin.watchPods(OURS);
    agents.execute(this::follow);
  }

  /** The API server ends a watch that falls behind. The next begins with every pod there is. */
  private void follow() {
    while (true) {
      watch.inputReader(StandardCharsets.UTF_8).lines().forEach(this::onEvent);
      if (agents.isShutdown()) {
        return;
      }
      watch = admin.watchPods(OURS);
    }
  }

  /** Returns how many pods have begun to run. */
  public int started() {
    return started.size();
  }

  /** Asks the API server, since deletions between two watches go unseen. */
  public boolean areGone() {
    var first = new ListOptionsBuilder().withLimit(1L).build();
    var pods = admin.client().pods().inNamespace(LoadTestSite.NAMESPACE);
    return pods.list(first).getItems().isEmpty();
  }

  private void onEvent(String line) {
    JsonNode event = Uncheck.get(() -> JSON.readTree(line));
    JsonNode pod = event.path("object");
    String name = pod.at("/metadata/name").asText();
    String node = pod.at("/spec/nodeName").asText();
    String path = LoadTestSite.PODS + "/" + name;
    String phase = pod.at("/status/phase").asText();
    if (event.path("type").asText().equals("DELETED")) {
      return;
    }
    if (phase.equals("Pending")) {
      agents.execute(() -> report(node, path, Map.of("phase", "Running")));
    } else if (phase.equals("Running")) {
      started.add(name);
      if (pod.path("metadata").has("deletionTimestamp")) {
        agents.execute(() -> leave(node, path));
      }
    }
  }

  private void leave(String node, String path) {
    var outcome =
        new AttemptOutcome(
            AttemptOutcome.VERSION,
            AttemptOutcome.Kind.STOPPED,
            "Stopped.",
            null,
            null,
            null,
            null,
            null,
            List.of());
    var ended =
        Map.of("terminated", Map.of("exitCode", 0, "message", VersionedJson.write(outcome)));
    var container = Map.of("name", PodContract.CONTAINER, "state", ended);
    report(node, path, Map.of("phase", "Succeeded", "containerStatuses", List.of(container)));
    admin.sendAs(node, admin.deleteNow(path));
  }

  private void report(String node, String path, Map<String, Object> status) {
    admin.sendAs(node, admin.patch(path + "/status", Map.of("status", status)));
  }

  @Override
  public void close() {
    agents.shutdownNow();
    watch.toHandle().destroy();
  }
}
