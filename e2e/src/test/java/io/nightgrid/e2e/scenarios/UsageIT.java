package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.api.v1alpha1.UsageRecord;
import io.nightgrid.api.v1alpha1.UsageRecordSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.KubectlPluginRunner;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.wire.CompressedJson;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class UsageIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final LocalDate TODAY = LocalDate.now(ZoneOffset.UTC);
  private static final LocalDate LAST_WEEK = TODAY.minusDays(7);

  @Test
  void usageOutlivesJobsAndTheOperatorAndIsCountedOnce(ExampleSite site) throws Exception {
    LocalCluster cluster = site.cluster();
    var plugin = new KubectlPluginRunner(cluster.kubectl());
    ExampleJob finishes = submit(site, "finishes", 2);
    ExampleJob deleted = submit(site, "deleted", 3);
    finishes.awaitRunning(1);
    long placed = second(deleted.awaitRunning(1).placedAt());
    assertTablesShowBothJobs(plugin);
    finishes.letFinish();
    PastAttempt past = finishes.awaitEndOf(1);
    Poller.until(
        "its end is stored",
        () -> book(cluster).path("drafts").findValuesAsText("job").contains(finishes.name()));

    cluster.operator().kill();
    leaveADayToSealAndOldSheets(cluster);
    cluster.operator().start();
    Poller.until("old sheets are deleted", () -> !names(cluster).contains("expired-timeline"));
    long before = Instant.now().getEpochSecond();
    cluster.kubectl().run("delete", "dynajobs", finishes.name(), deleted.name());
    Poller.until("the deletion is stored", () -> book(cluster).path("open").isEmpty());
    long after = Instant.now().getEpochSecond();

    JsonNode report = plugin.json("report", "--from=" + LAST_WEEK);
    assertThat(coreSeconds(report, "vo-finishes"))
        .isEqualTo(2 * (second(past.endedAt()) - second(past.placedAt())));
    assertThat(coreSeconds(report, "vo-deleted"))
        .isBetween(3 * (before - placed), 3 * (after - placed));
    assertThat(coreSeconds(report, "vo-sealed")).isEqualTo(7200);
    String page = plugin.run("report", "--from=" + TODAY, "--output=html");
    UncheckedFiles.write(cluster.sandbox().logs().resolve("usage.html"), page);
    assertThat(page).containsPattern("data-night=.*usage-deleted");
    assertThat(names(cluster)).contains("kept-totals").doesNotContain("expired-totals");
    assertThat(cluster.operator().metrics())
        .containsPattern("nightgrid_core_seconds_total\\{.*vo=\"vo-deleted\"");
    cluster.kubectl().run("delete", "usagerecord", "kept-totals");
  }

  private static ExampleJob submit(ExampleSite site, String name, int ranks) {
    return site.prepare("wait", "usage-" + name)
        .with("/metadata/labels", Map.of(ApiNames.VO, "vo-" + name))
        .with("/spec/ranks", ranks)
        .submit();
  }

  private static void assertTablesShowBothJobs(KubectlPluginRunner plugin) {
    assertThat(plugin.run("queues", "--glue"))
        .containsSubsequence(
            "GlueCEStateRunningJobs: 2\n",
            "GlueCEStateFreeJobSlots: 7\n",
            "GlueVOViewLocalID: vo-deleted\nGlueCEStateRunningJobs: 1\n");
    assertThat(plugin.run("pools")).containsPattern("design-studio +nights +WindowClosed");
    assertThat(plugin.run("desktops", "-o", "wide"))
        .containsPattern("ws-2 +design-studio +Closed +- +4 +- +workstation +1.3");
  }

  /** Makes it as if the operator had been down since last week, at a site that is years old. */
  private static void leaveADayToSealAndOldSheets(LocalCluster cluster) throws Exception {
    KubernetesClient client = cluster.client();
    ObjectNode book = book(cluster);
    book.withArray("drafts")
        .add(
            JSON.readTree(
                """
                {"version": 1, "kind": "TOTALS", "day": "%s", "endings": {}, "desktopSeconds": {},
                 "openings": [], "runs": [], "lines": [{"tally": {"coreSeconds": 7200},
                   "heading": {"team": "crash", "queue": "", "pool": "", "vo": "vo-sealed"}}]}"""
                    .formatted(LAST_WEEK)));
    UsageRecord current = client.resources(UsageRecord.class).withName("current").require();
    current.setSpec(new UsageRecordSpec(CompressedJson.compress(book)));
    client.resource(current).update();
    client.resource(sheet("expired-totals", "totals", 900)).create();
    client.resource(sheet("expired-timeline", "timeline", 70)).create();
    client.resource(sheet("kept-totals", "totals", 70)).create();
  }

  private static UsageRecord sheet(String name, String kind, int daysOld) {
    var sheet = new UsageRecord();
    sheet.setMetadata(
        new ObjectMetaBuilder()
            .withName(name)
            .addToLabels("nightgrid.io/sheet", kind)
            .addToLabels("nightgrid.io/day", TODAY.minusDays(daysOld).toString().replace("-", ""))
            .build());
    sheet.setSpec(new UsageRecordSpec(""));
    return sheet;
  }

  private static ObjectNode book(LocalCluster cluster) throws Exception {
    UsageRecord record =
        cluster.client().resources(UsageRecord.class).withName("current").require();
    return (ObjectNode) JSON.readTree(CompressedJson.decompress(record.getSpec().content()));
  }

  private static List<String> names(LocalCluster cluster) {
    return cluster.client().resources(UsageRecord.class).list().getItems().stream()
        .map(record -> record.getMetadata().getName())
        .toList();
  }

  private static long coreSeconds(JsonNode report, String vo) {
    return report
        .path("vos")
        .valueStream()
        .filter(row -> row.path("name").asText().equals(vo))
        .mapToLong(row -> Math.round(row.path("coreHours").asDouble() * 3600))
        .sum();
  }

  private static long second(String instant) {
    return Instant.parse(instant).getEpochSecond();
  }
}
