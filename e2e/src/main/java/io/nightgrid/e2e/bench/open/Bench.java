package io.nightgrid.e2e.bench.open;

import io.nightgrid.e2e.bench.Figures;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.ControlPlane;
import io.nightgrid.e2e.fleet.Api;
import io.nightgrid.e2e.fleet.Evening;
import io.nightgrid.e2e.fleet.Fleet;
import io.nightgrid.e2e.fleet.OperatorProcess;
import io.nightgrid.e2e.process.Sandbox;
import io.nightgrid.protocol.metadata.PodContract;
import java.time.Duration;

/**
 * Times the opening of a window, beside kube-scheduler and beside a bare client. The system
 * properties {@code gangs} and {@code jobs} make it smaller.
 */
public final class Bench {
  private static final int GANGS = Integer.getInteger("gangs", 125);
  private static final int JOBS = Integer.getInteger("jobs", 80 * GANGS);
  private static final int DESKTOPS = GANGS * Evening.RANKS;
  private static final Duration HEARTBEAT = Duration.ofSeconds(25);

  private Bench() {}

  public static void main(String[] args) {
    System.out.printf(
        """
        A real control plane, %d simulated one-core desktops of three types (Leases renewed every %d s),
        and %d queued 12-rank jobs. Timed, in turn, until a watch has seen %d pods bound:
          operator        from the edit that opens the window: uncordon, store %d attempts, create pods
          API floor       a bare client repeats those writes, 32 at a time
          kube-scheduler  with no rate limit: plain pods, one to a node, creation included
        """,
        DESKTOPS, HEARTBEAT.toSeconds(), JOBS, DESKTOPS, GANGS);
    Figures figures;
    try (Sandbox sandbox = Sandbox.create("bench-open")) {
      figures = measure(sandbox, new BareControlPlane(sandbox));
    }
    System.out.println(figures.json());
  }

  private static Figures measure(Sandbox sandbox, ControlPlane controlPlane) {
    var figures = new Figures();
    controlPlane.install();
    Api admin = Api.of(controlPlane.admin().kubeconfig());
    try (var fleet = new Fleet(admin, HEARTBEAT)) {
      var evening = new Evening(controlPlane.admin(), admin, fleet, DESKTOPS, JOBS);
      figures.note("desktops", DESKTOPS);
      figures.note("jobs", JOBS);
      var operator = new OperatorProcess(sandbox, controlPlane);
      evening.awaitRest(operator, JOBS);

      long statuses = admin.statusWrites();
      long events = admin.eventWrites();
      double cpu = operator.cpuSeconds();
      double ours =
          admin.secondsUntilBound(
              DESKTOPS, PodContract.JOB_UID, () -> evening.openIn(Duration.ZERO));
      figures.note("operatorSeconds", ours);
      figures.note("operatorCpuSeconds", operator.cpuSeconds() - cpu);
      figures.note("statusWrites", admin.statusWrites() - statuses);
      figures.note("eventWrites", admin.eventWrites() - events);
      figures.note("operatorRssMiB", operator.peakRssMebibytes());
      operator.stop();

      double floor = Floor.seconds(admin, Api.of(operator.kubeconfig()));
      figures.note("apiFloorSeconds", floor);
      figures.note("ratioToApiFloor", ours / floor);
      double theirs = KubeScheduler.seconds(sandbox, controlPlane, admin, DESKTOPS);
      figures.note("kubeSchedulerSeconds", theirs);
      figures.note("speedupOverKubeScheduler", theirs / ours);
    }
    return figures;
  }
}
