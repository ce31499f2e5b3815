package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The steps of a night, each with the figures that Prometheus must then show. The operator has
 * counted other scenarios too, so a counter is read by a label of this night's, or by its rise.
 */
final class MetricsScenario {
  private static final int RANKS = 2;
  private static final String POOL = "{pool='design-studio'}";

  private final ExampleSite site;
  private final LocalKubectl kubectl;
  private final LocalPrometheus prometheus;
  private final Map<String, String> alerts;
  private final ExampleJob job;
  private final ExampleJob lingers;

  MetricsScenario(ExampleSite site, LocalPrometheus prometheus, Map<String, String> alerts) {
    this.site = site;
    this.prometheus = prometheus;
    this.alerts = alerts;
    kubectl = site.cluster().kubectl();
    job =
        new LammpsImpactExample(site, 2, RANKS)
            .prepare("watched-job")
            .with("/metadata/labels", Map.of(ApiNames.VO, "watched"))
            .with("/spec/solverName", "licensed")
            .with("/spec/placement/hosts", "Desktops")
            .with("/spec/checkpoint/every", "2s");
    lingers =
        site.prepare("wait", "lingers")
            .with("/spec/ranks", 4)
            .with("/spec/runTime", "10m")
            .with("/spec/placement/hosts", "Desktops");
  }

  void jobsWaitForDusk() {
    job.submit();
    lingers.submit();
    prometheus.await("nightgrid_jobs_waiting{queue='watched',reason='WindowClosed'} == 2");
    prometheus.await("nightgrid_jobs{queue='watched',phase='Pending'} == 2");
    prometheus.await("nightgrid_desktops{pool='design-studio',state='Closed'} == 4");
    prometheus.await("nightgrid_window_open{window='nights'} == 0");
    prometheus.await("nightgrid_leader == 1");
    awaitAlerts();
  }

  void jobsRunAndCheckpoint() {
    double bytes = prometheus.await("nightgrid_checkpoint_size_bytes_sum");
    double checkpoints = prometheus.await("nightgrid_checkpoint_duration_seconds_count");
    Instant closes = site.closeWindowIn(Duration.ofHours(8));
    double waited = waited(job) + waited(lingers);
    assertThat(kubectl.run("get", "dynajob", job.name())).containsPattern("Running +ws-");

    prometheus.await("nightgrid_jobs{queue='watched',phase='Running'} == 2");
    prometheus.await("nightgrid_wait_seconds_count{queue='watched'} == 2");
    assertThat(prometheus.await("nightgrid_wait_seconds_sum{queue='watched'}"))
        .isBetween(waited - 0.01, waited + 0.01);
    prometheus.await("nightgrid_window_open{window='nights'} == 1");
    prometheus.await("nightgrid_window_next_edge_timestamp_seconds == " + closes.getEpochSecond());
    prometheus.await("nightgrid_desktops{pool='design-studio',state='Busy'} == 2");
    prometheus.await("nightgrid_license_seats{pool='seats'} == 2");
    prometheus.await("nightgrid_license_seats_free{pool='seats'} == 8");
    prometheus.await("nightgrid_store_writers_booked / nightgrid_store_writers == 1 / 18");
    long size = job.awaitCheckpoint(1, 0).bytes();
    prometheus.await("nightgrid_checkpoint_size_bytes_sum >= " + (bytes + (double) size));
    prometheus.await("nightgrid_checkpoint_duration_seconds_count > " + checkpoints);
  }

  void storeRefusesCheckpoints() {
    double failures = prometheus.await("nightgrid_checkpoint_failures_total");
    UncheckedFiles.setPermissions(manifests(), "r-x------");

    prometheus.await("nightgrid_checkpoint_failures_total > " + failures);
    awaitAlerts("NightgridCheckpointStale");
    assertThat(prometheus.await("nightgrid_checkpoint_age_seconds{team='crash'}"))
        .isBetween(
            (double) LocalOperator.SLOT.toSeconds(),
            (double) (Instant.now().getEpochSecond() - lastCheckpoint()));
  }

  void ownersReturn() {
    double returns = prometheus.await("nightgrid_owner_returns_total" + POOL);
    double ends = prometheus.await("nightgrid_attempts_ended_total{reason='OwnerReturned'}");
    // The free desktops go first, or the job could move to one and meet a second owner.
    List<AgentHost> desktops = site.cluster().desktops();
    List<String> busy =
        Stream.of(job, lingers)
            .flatMap(each -> ExampleJob.nodesOf(each.awaitRunning(1)).stream())
            .toList();
    desktops.stream()
        .filter(host -> !busy.contains(host.name()))
        .forEach(host -> host.terminal().type("echo early"));
    prometheus.await("nightgrid_desktops_excluded{reason='OwnerActive'} == 2");
    desktops.forEach(host -> host.terminal().type("echo back"));
    PastAttempt past = job.awaitEndOf(1);
    long end = second(past.endedAt());
    UncheckedFiles.setPermissions(manifests(), "rwx------");

    prometheus.await("nightgrid_owner_returns_total" + POOL + " == " + (returns + 1));
    prometheus.await("nightgrid_attempts_ended_total{reason='OwnerReturned'} == " + (ends + 1));
    String ours = "{team='crash',queue='watched',pool='design-studio',vo='watched'}";
    long lost = RANKS * (end - lastCheckpoint());
    prometheus.await("nightgrid_lost_core_seconds_total" + ours + " == " + lost);
    // The counter runs on until the operator's cache shows the end, and can't be put back.
    long placed = second(past.placedAt());
    String held = "nightgrid_core_seconds_total" + ours + " >= " + RANKS * (end - placed);
    assertThat((long) prometheus.await(held))
        .isLessThanOrEqualTo(RANKS * (Instant.now().getEpochSecond() - placed));
    prometheus.await("nightgrid_desktops_excluded{reason='OwnerActive'} >= 3");
    prometheus.await("nightgrid_license_seats_free{pool='seats'} == 10");
    awaitAlerts("NightgridPoolEmptyAtNight");
    Poller.until(
        "an event tells of the owner",
        () -> kubectl.run("events", "--for=dynajob/" + job.name()).contains("OwnerReturned"));
  }

  void podStaysAfterClose() {
    double late = prometheus.await("nightgrid_late_departures_total" + POOL);
    kubectl.run("delete", "dynajobs", job.name(), lingers.name());
    site.keepWindowClosed();

    prometheus.await("nightgrid_desktops_overdue" + POOL + " == 1");
    prometheus.await("nightgrid_late_departures_total" + POOL + " == " + (late + 1));
    awaitAlerts("NightgridJobOnDesktopAfterClose");
  }

  /** Waits until the conditions of these alerts hold, and those of no other. */
  private void awaitAlerts(String... names) {
    Poller.until(
        "the alerts are " + List.of(names),
        () ->
            alerts.entrySet().stream()
                .filter(alert -> !prometheus.values(alert.getValue()).isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet())
                .equals(Set.of(names)));
  }

  private double waited(ExampleJob which) {
    Instant placed = Instant.parse(which.awaitRunning(1).placedAt());
    String submitted =
        kubectl.run("get", "dynajob", which.name(), "-o=jsonpath={.metadata.creationTimestamp}");
    return (double) Duration.between(Instant.parse(submitted), placed).toMillis() / 1000;
  }

  private Path manifests() {
    return UncheckedFiles.list(job.folder().resolve(".nightgrid")).get(0).resolve("manifests");
  }

  private long lastCheckpoint() {
    return second(job.awaitCheckpoint(1, 0).committedAt());
  }

  private static long second(String instant) {
    return Instant.parse(instant).getEpochSecond();
  }
}
