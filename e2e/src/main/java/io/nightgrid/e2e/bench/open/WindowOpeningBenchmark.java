package io.nightgrid.e2e.bench.open;

import io.nightgrid.e2e.bench.BenchmarkResults;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.fleet.SimulatedAgentFleet;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.protocol.metadata.PodContract;
import java.time.Duration;
import java.time.Instant;
import org.awaitility.Awaitility;

/**
 * Times the opening of a window, beside kube-scheduler and beside a bare client. The system
 * properties {@code gangs} and {@code jobs} make it smaller.
 */
public final class WindowOpeningBenchmark {
  private static final int GANGS = Integer.getInteger("gangs", 125);
  private static final int JOBS = Integer.getInteger("jobs", 80 * GANGS);
  private static final int DESKTOPS = GANGS * LoadTestSite.RANKS;
  private static final Duration HEARTBEAT = Duration.ofSeconds(25);
  private static final Duration TIME_TO_WATCH = Duration.ofSeconds(3);

  private WindowOpeningBenchmark() {}

  public static void main(String[] args) {
    System.out.printf(
        """
        A real control plane, %d simulated one-core desktops of three types (Leases renewed every %d s),
        and %d queued 12-rank jobs. Timed, in turn, until a watch has seen %d pods bound:
          operator        from the minute at which the window opens: store %d attempts, create pods
          API floor       a bare client repeats those writes, 32 at a time
          kube-scheduler  with no rate limit: plain pods, one to a node, creation included
        """,
        DESKTOPS, HEARTBEAT.toSeconds(), JOBS, DESKTOPS, GANGS);
    BenchmarkResults figures;
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-open")) {
      figures = measure(sandbox, new BareControlPlane(sandbox));
    }
    System.out.println(figures.json());
  }

  private static BenchmarkResults measure(ProcessSandbox sandbox, LocalControlPlane controlPlane) {
    var figures = new BenchmarkResults();
    controlPlane.install();
    RawApiClient admin = RawApiClient.of(controlPlane.admin().kubeconfig());
    try (var fleet = new SimulatedAgentFleet(admin, HEARTBEAT)) {
      var site = new LoadTestSite(admin, fleet, DESKTOPS, JOBS);
      figures.add("desktops", DESKTOPS);
      figures.add("jobs", JOBS);
      LocalOperator replica = LocalOperator.forLoadTest(sandbox, controlPlane);
      BackgroundProcess operator = replica.daemon();
      Instant opening = prepareOpening(site, admin, operator, figures);

      long statuses = admin.statusWrites();
      long events = admin.eventWrites();
      double cpu = operator.cpuSeconds();
      admin.secondsUntilBound(DESKTOPS, PodContract.JOB_UID, () -> {});
      double ours = (double) Duration.between(opening, Instant.now()).toMillis() / 1000;
      figures.add("operatorSeconds", ours);
      figures.add("operatorCpuSeconds", operator.cpuSeconds() - cpu);
      figures.add("statusWrites", admin.statusWrites() - statuses);
      figures.add("eventWrites", admin.eventWrites() - events);
      figures.add("operatorRssMiB", operator.peakRssMebibytes());
      operator.stop();

      double floor = ApiWriteBaseline.seconds(admin, RawApiClient.of(replica.kubeconfig()));
      figures.add("apiFloorSeconds", floor);
      figures.add("ratioToApiFloor", ours / floor);
      double theirs = KubeSchedulerBaseline.seconds(sandbox, controlPlane, admin, DESKTOPS);
      figures.add("kubeSchedulerSeconds", theirs);
      figures.add("speedupOverKubeScheduler", theirs / ours);
    }
    return figures;
  }

  /**
   * Moves the opening near, and returns it shortly before it comes. As on a real evening, the
   * desktops have their policy by then, and the operator is at rest.
   */
  private static Instant prepareOpening(
      LoadTestSite site, RawApiClient admin, BackgroundProcess operator, BenchmarkResults figures) {
    Instant began = Instant.now();
    LoadTestSite.awaitOperatorIdle(admin, operator, JOBS);
    Instant edited = Instant.now();
    Duration intake = Duration.between(began, edited);
    figures.add("firstStatusSeconds", intake.toSeconds());
    figures.add("firstStatusCpuSeconds", operator.cpuSeconds());

    // Each job's message names the opening, so the edit gives all a new one.
    long statuses = admin.statusWrites();
    Instant opening = site.openWindowIn(intake.plus(intake.dividedBy(2)).plusSeconds(70));
    LoadTestSite.awaitOperatorIdle(admin, operator, statuses + JOBS);
    figures.add("newReasonsSeconds", Duration.between(edited, Instant.now()).toSeconds());
    Instant ready = opening.minus(TIME_TO_WATCH);
    if (Instant.now().isAfter(ready)) {
      throw new IllegalStateException(
          "The operator was still busy at the opening. Run this on a quieter machine.");
    }
    Awaitility.await().forever().until(() -> Instant.now().isAfter(ready));
    return opening;
  }
}
