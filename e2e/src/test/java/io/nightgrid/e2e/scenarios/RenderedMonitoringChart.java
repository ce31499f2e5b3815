package io.nightgrid.e2e.scenarios;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.e2e.cluster.HelmRunner;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;

/** What the chart renders when all its monitoring is switched on. */
final class RenderedMonitoringChart {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final String text = render();
  private final List<JsonNode> documents =
      Uncheck.get(() -> YAML.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll());

  static String render() {
    return ForegroundProcess.run(
            CheckoutPaths.tool("helm"),
            "template",
            HelmRunner.RELEASE,
            HelmRunner.CHART.toString(),
            "--set=monitoring.serviceMonitor.enabled=true",
            "--set=monitoring.prometheusRule.enabled=true",
            "--set=monitoring.prometheusRule.labels.release=metrics",
            "--set=monitoring.dashboard.enabled=true")
        .orFail();
  }

  String text() {
    return text;
  }

  JsonNode document(String kind, String name) {
    return documents.stream()
        .filter(each -> each.path("kind").asText().equals(kind))
        .filter(each -> each.at("/metadata/name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  JsonNode endpoint() {
    return document("ServiceMonitor", "nightgrid").requiredAt("/spec/endpoints/0");
  }

  JsonNode rules() {
    return document("PrometheusRule", "nightgrid").required("spec");
  }

  /** Returns each alert's expression, by its name. */
  Map<String, String> alerts() {
    return rules().findParents("alert").stream()
        .collect(
            Collectors.toMap(
                rule -> rule.get("alert").asText(), rule -> rule.get("expr").asText()));
  }

  /** Returns the dashboard's queries, with Grafana's variables filled in. */
  List<String> dashboardQueries() {
    String json = document("ConfigMap", "nightgrid").requiredAt("/data/nightgrid.json").asText();
    return Uncheck.get(() -> new ObjectMapper().readTree(json)).findValuesAsText("expr").stream()
        .map(query -> query.replace("$__rate_interval", "2m").replace("$__range", "24h"))
        .toList();
  }
}
