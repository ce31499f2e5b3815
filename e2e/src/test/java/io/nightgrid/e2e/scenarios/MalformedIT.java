package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Resources that today's schemas refuse, as another release's might let them in. */
@ExtendWith(SharedSiteExtension.class)
class MalformedIT {
  private static final List<String> KINDS =
      List.of("timewindows", "desktoppools", "solvers", "jobqueues", "dynajobs");

  /** Of each kind, one that doesn't fit its type, and one that does and makes no sense. */
  private static final String MALFORMED =
      """
      TimeWindow misfit {timeZone: UTC, open: always}
      TimeWindow senseless {open: [{from: "19:00", to: "06:00"}]}
      DesktopPool misfit {timeWindowName: nights, rankBy: [Colour]}
      DesktopPool senseless {timeWindowName: nights, criteria: {minIdle: a while}}
      Solver misfit {dialect: Command, env: SECRET}
      Solver senseless {executable: /bin/sh, default: true}
      JobQueue misfit {priority: highest}
      JobQueue senseless {closesAt: tomorrow}
      DynaJob misfit {ranks: SECRET}
      DynaJob senseless {ranks: 1, placement: {hosts: Any}, checkpoint: {every: SECRET}}
      """
          .replace("SECRET", OperatorLogAssertions.PASSWORD)
          .lines()
          .map(
              line ->
                  "{apiVersion: nightgrid.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}"
                      .formatted((Object[]) line.split(" ", 3)))
          .collect(Collectors.joining("\n---\n", "---\n", "\n"));

  /** With no readable queue, the job would wait. */
  private static final String QUEUE =
      "---\n{apiVersion: nightgrid.io/v1alpha1, kind: JobQueue, metadata: {name: sound}, spec: {}}\n";

  @Test
  void eachIsReportedAndAJobRunsBesideThemAlsoAfterARestart(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    LocalKubectl kubectl = cluster.kubectl();
    int logged = cluster.operator().log().length();
    try {
      smuggleIn(cluster);
      // The window that lacks its zone is read well enough for its status to say so.
      Poller.until("the others have their Events", () -> reports(cluster.client()).size() >= 9);
      assertThat(reports(cluster.client()))
          .anyMatch(report -> report.matches("JobQueue misfit: .* its spec.priority\\. .*"))
          .noneMatch(report -> report.contains(OperatorLogAssertions.PASSWORD));
      for (String kind : List.of("timewindow", "desktoppool")) {
        kubectl.run(
            "wait",
            "--for=condition=Stalled",
            "--timeout=3m",
            kind + "/misfit",
            kind + "/senseless");
      }

      kubectl.attempt(QUEUE, "create", "--filename=-").orFail();
      cluster.operator().kill();
      ExampleJob job = site.prepare("wait", "beside").submit();
      job.letFinish();
      cluster.operator().start();

      assertThat(job.awaitPhase("Succeeded").observedGeneration()).isOne();
      kubectl.run(
          "patch",
          "timewindow/misfit",
          "--type=merge",
          "--patch={\"spec\": {\"open\": [{\"from\": \"19:00\", \"to\": \"06:00\"}]}}");
      kubectl.run("wait", "--for=condition=Ready", "--timeout=3m", "timewindow/misfit");
      Poller.until("the job's end is told", () -> story(cluster.client()).contains("Succeeded"));
      assertThat(story(cluster.client())).startsWith("Starting").endsWith("Succeeded");
      String log = cluster.operator().log().substring(logged);
      OperatorLogAssertions.assertStructuredAndDiscreet(cluster, log);
      assertThat(log).doesNotContain("NullPointerException");
    } finally {
      kubectl.attempt(
          MALFORMED + QUEUE, "delete", "--ignore-not-found", "--wait=false", "--filename=-");
    }
  }

  private static void smuggleIn(LocalCluster cluster) {
    JSONSchemaProps anything =
        new JSONSchemaPropsBuilder()
            .withType("object")
            .withXKubernetesPreserveUnknownFields()
            .build();
    Map<String, JSONSchemaProps> strict = new HashMap<>();
    try {
      KINDS.forEach(kind -> strict.put(kind, swapSchema(cluster.client(), kind, anything)));
      Poller.until("no schema refuses them", () -> accepted(cluster.kubectl()) == 10);
      cluster.kubectl().attempt(MALFORMED, "create", "--validate=false", "--filename=-").orFail();
    } finally {
      strict.forEach((kind, schema) -> swapSchema(cluster.client(), kind, schema));
    }
    Poller.until("the schemas hold again", () -> accepted(cluster.kubectl()) == 0);
  }

  private static long accepted(LocalKubectl kubectl) {
    String probes = MALFORMED.replace("{name: ", "{name: probe-");
    return kubectl
        .attempt(probes, "create", "--dry-run=server", "--validate=false", "--filename=-")
        .output()
        .lines()
        .filter(line -> line.contains(" created "))
        .count();
  }

  /** Returns the schema that the kind had. */
  private static JSONSchemaProps swapSchema(
      KubernetesClient client, String kind, JSONSchemaProps schema) {
    CustomResourceDefinition crd =
        client.resources(CustomResourceDefinition.class).withName(kind + ".nightgrid.io").require();
    var validation = crd.getSpec().getVersions().get(0).getSchema();
    JSONSchemaProps before = validation.getOpenAPIV3Schema();
    validation.setOpenAPIV3Schema(schema);
    client.resource(crd).update();
    return before;
  }

  private static List<String> reports(KubernetesClient client) {
    return events(client, "reason", "Unreadable").stream()
        .map(
            event ->
                "%s %s: %s"
                    .formatted(
                        event.getInvolvedObject().getKind(),
                        event.getInvolvedObject().getName(),
                        event.getMessage()))
        .toList();
  }

  private static List<String> story(KubernetesClient client) {
    return events(client, "involvedObject.name", "beside").stream().map(Event::getReason).toList();
  }

  private static List<Event> events(KubernetesClient client, String field, String value) {
    return client.resources(Event.class).inAnyNamespace().withField(field, value).list().getItems();
  }
}
