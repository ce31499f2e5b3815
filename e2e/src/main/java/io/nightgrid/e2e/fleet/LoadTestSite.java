package io.nightgrid.e2e.fleet;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** A large site just before its window opens, with simulated idle desktops and a long queue. */
public final class LoadTestSite {
  public static final int RANKS = 12;
  public static final String NAMESPACE = "crash";
  public static final String JOBS =
      "apis/nightgrid.io/v1alpha1/namespaces/" + NAMESPACE + "/dynajobs";
  public static final String PODS = "api/v1/namespaces/" + NAMESPACE + "/pods";

  private static final String SITE =
      """
      apiVersion: v1
      kind: Namespace
      metadata:
        name: crash
        annotations: {nightgrid.io/users: "4211", nightgrid.io/groups: "300"}
      ---
      apiVersion: nightgrid.io/v1alpha1
      kind: Solver
      metadata: {name: shell}
      spec: {dialect: Command, executable: /bin/sh, default: true}
      ---
      apiVersion: nightgrid.io/v1alpha1
      kind: TimeWindow
      metadata: {name: nights}
      spec: {timeZone: UTC}
      ---
      apiVersion: nightgrid.io/v1alpha1
      kind: DesktopPool
      metadata: {name: all}
      spec: {timeWindowName: nights}
      """;

  private static final String JOB =
      """
      {"apiVersion": "nightgrid.io/v1alpha1", "kind": "DynaJob", "metadata": {"name": "impact-%1$d"},
       "spec": {"storage": {"path": "/proj/crash/impact-%1$d"}, "input": "run.sh",
                "runAs": {"user": 4211, "group": 300}, "runTime": "8h", "ranks": %2$d}}""";

  private final RawApiClient admin;

  /** Sets up all but the operator. Each desktop has one core, so a gang has twelve pods. */
  public LoadTestSite(RawApiClient admin, SimulatedAgentFleet fleet, int desktops, int jobs) {
    this.admin = admin;
    new LocalKubectl(admin.kubeconfig()).attempt(SITE, "apply", "--filename=-").orFail();
    openWindowIn(Duration.ofHours(6));
    admin.send(
        IntStream.range(0, jobs)
            .mapToObj(number -> admin.create(JOBS, JOB.formatted(number, RANKS)))
            .toList());
    fleet.addDesktops(desktops);
  }

  /**
   * Waits for that many status writes and every desktop's policy, and until writing has stopped.
   */
  public static void awaitOperatorIdle(
      RawApiClient admin, BackgroundProcess operator, long statusWrites) {
    var last = new AtomicLong(-1);
    var unpooled = admin.client().nodes().withoutLabel(NodeMetadataKeys.POOL);
    Awaitility.await("the operator is at rest")
        .atMost(Duration.ofMinutes(20))
        .failFast("The operator has exited. See its log.", () -> !operator.isAlive())
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () -> {
              long statuses = admin.statusWrites();
              return last.getAndSet(statuses) == statuses
                  && statuses >= statusWrites
                  && unpooled.list().getItems().isEmpty();
            });
  }

  /** Edits the window, and returns when it opens, which is at a whole minute. */
  public Instant openWindowIn(Duration time) {
    Instant opening = Instant.now().plus(time).truncatedTo(ChronoUnit.MINUTES);
    LocalTime opens = LocalTime.ofInstant(opening, ZoneOffset.UTC);
    var hours = Map.of("from", opens.toString(), "to", opens.plusHours(11).toString());
    admin.send(
        admin.patch(
            "apis/nightgrid.io/v1alpha1/timewindows/nights",
            Map.of("spec", Map.of("open", List.of(hours)))));
    return opening;
  }

  /** Edits the window so that it has just closed. */
  public void closeWindow() {
    openWindowIn(Duration.ofHours(-11));
  }
}
