package io.nightgrid.agent.kubeletapi;

import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.PodInspector.Usage;
import io.nightgrid.protocol.metadata.PodContract;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The page {@code /metrics/resource}, from which metrics-server feeds {@code kubectl top}. */
final class ResourceMetricsPage {

  private final Map<String, StringBuilder> families = new TreeMap<>();
  private final Instant now;

  private ResourceMetricsPage(Instant now) {
    this.now = now;
  }

  static String page(List<PodReference> pods, PodInspector inspector, Instant now)
      throws IOException {
    var page = new ResourceMetricsPage(now);
    page.add("node", "", inspector.hostUsage());
    for (PodReference pod : pods) {
      Instant startedAt = pod.startedAt();
      if (startedAt != null) {
        inspector.usage(pod.uid()).ifPresent(usage -> page.add(pod, startedAt, usage));
      }
    }
    page.sample("resource_scrape_error", "", BigDecimal.ZERO);
    return String.join("", page.families.values());
  }

  /** Kubernetes allows nothing in these names that a label would have to escape. */
  private void add(PodReference pod, Instant startedAt, Usage usage) {
    String labels = "namespace=\"%s\",pod=\"%s\"".formatted(pod.namespace(), pod.name());
    String container = "{container=\"%s\",%s}".formatted(PodContract.CONTAINER, labels);
    add("pod", "{" + labels + "}", usage);
    add("container", container, usage);
    sample(
        "container_start_time_seconds", container, BigDecimal.valueOf(startedAt.getEpochSecond()));
  }

  private void add(String kind, String labels, Usage usage) {
    sample(kind + "_cpu_usage_seconds_total", labels, BigDecimal.valueOf(usage.cpuNanos(), 9));
    sample(kind + "_memory_working_set_bytes", labels, BigDecimal.valueOf(usage.memoryBytes()));
  }

  private void sample(String name, String labels, BigDecimal value) {
    String type = name.endsWith("_total") ? "counter" : "gauge";
    families
        .computeIfAbsent(name, first -> new StringBuilder("# TYPE " + name + " " + type + "\n"))
        .append(name + labels + " " + value.toPlainString() + " " + now.toEpochMilli() + "\n");
  }
}
