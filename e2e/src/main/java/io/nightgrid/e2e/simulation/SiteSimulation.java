package io.nightgrid.e2e.simulation;

import static io.nightgrid.e2e.simulation.ReferenceSite.START;
import static java.util.Objects.requireNonNull;

import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.scheduler.Scheduler;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.SolverRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs the real planner and life cycle on a simulated clock, over an endless queue of 12-rank jobs
 * of 8 to 14 hours that were all submitted at the start. The same arguments give the same figures.
 */
public final class SiteSimulation {
  static final Duration TICK = Duration.ofSeconds(5);
  static final int DESKTOP_CORES = 4;

  private static final ClusterSnapshot.Site SITE =
      new ClusterSnapshot.Site(
          Map.of("nights", ReferenceSite.NIGHTS),
          List.of(ReferenceSite.pool("studio", Map.of())),
          Map.of(
              "dyna",
              new SolverRules(
                  new SolverCapabilities(true, false, InputFormat.OTHER), false, null, null)),
          List.of("dyna"),
          Map.of("crash", ReferenceSite.GRANT),
          Map.of(),
          List.of(),
          Map.of());

  private final Scheduler scheduler =
      new Scheduler(ReferenceSite.TIMING, ReferenceSite.PORTS, ReferenceSite.STORE_WRITERS);
  private final SplittableRandom random = new SplittableRandom(2);
  private final SimulatedCheckpointStore store = new SimulatedCheckpointStore();
  private final SimulatedHostSet hosts;
  private final List<SimulatedJob> jobs = new ArrayList<>();

  /** The unfinished jobs that the planner sees: more than the site can run, and no need for all. */
  private final List<SimulatedJob> live = new ArrayList<>();

  private final int mostLive;
  private Instant now = START;
  private @Nullable SchedulingPlan plan;
  private boolean changed = true;
  private long idleCoreSeconds;
  private double mostStretch = 1;

  /**
   * Makes a site of four-core desktops and 24-core dedicated hosts, with owner visits and failures
   * for that many nights.
   */
  public SiteSimulation(int desktops, int dedicated, int nights) {
    hosts = new SimulatedHostSet(desktops, dedicated, nights);
    mostLive = (desktops * DESKTOP_CORES + dedicated * 24) / 12 + 20;
  }

  public void run(Duration time) {
    Instant end = now.plus(time);
    while (now.isBefore(end)) {
      tick();
    }
  }

  /** Runs until the first jobs of the queue have finished, and returns their mean turnaround. */
  public Duration turnaroundOfFirst(int count) {
    while (jobs.size() < count
        || !jobs.subList(0, count).stream().allMatch(job -> job.state().phase().finished())) {
      if (suspended() > 0) {
        throw new IllegalStateException("A job has given up, so it will never finish.");
      }
      run(Duration.ofHours(1));
    }
    return jobs.subList(0, count).stream()
        .map(job -> Duration.between(START, job.state().lastEnded().orElseThrow().end().at()))
        .reduce(Duration.ZERO, Duration::plus)
        .dividedBy(count);
  }

  /** Returns the share of idle desktops' in-window core-hours that has become saved work. */
  public double harvestPercent() {
    return 100.0
        * (double) jobs.stream().mapToLong(SimulatedJob::desktopCoreSeconds).sum()
        / (double) idleCoreSeconds;
  }

  public long finished() {
    return jobs.stream().filter(job -> job.state().phase() == JobPhase.SUCCEEDED).count();
  }

  public long suspended() {
    return live.stream().filter(job -> job.state().phase() == JobPhase.SUSPENDED).count();
  }

  /** Returns the most restores and checkpoints that were ever under way at once. */
  public long mostWriters() {
    return store.mostInSlots();
  }

  /** Returns how often a Node was written only to tell its desktop to stay awake or to sleep. */
  public long wantedWrites() {
    return hosts.wantedWrites();
  }

  /** Returns how many attempts have ended for that reason, among the latest of each job. */
  public long attemptsEndedBy(TerminationReason reason) {
    return jobs.stream()
        .flatMap(job -> job.state().history().stream())
        .filter(attempt -> attempt.end().cause() == reason)
        .count();
  }

  public double mostStretch() {
    return mostStretch;
  }

  private void tick() {
    boolean hostsChanged = hosts.advance(now);
    changed |= hostsChanged;
    for (SimulatedJob job : live) {
      changed |= job.tick(now, hosts, hostsChanged);
    }
    // Window edges and checkpoint slots all lie on multiples of the slot length.
    if (changed || now.getEpochSecond() % ReferenceSite.TIMING.slotLength().toSeconds() == 0) {
      changed = false;
      if (replan()) {
        replan();
      }
    }
    if (requireNonNull(requireNonNull(plan).windows().get("nights")).spanAt(now).isPresent()) {
      idleCoreSeconds += hosts.idleDesktops() * TICK.toSeconds() * DESKTOP_CORES;
    }
    store.advance(TICK);
    now = now.plus(TICK);
  }

  /** Plans and carries the plan out. Returns whether desktops were opened. */
  private boolean replan() {
    live.removeIf(job -> job.state().phase().finished());
    while (live.size() < mostLive) {
      var job =
          new SimulatedJob(jobs.size(), Duration.ofMinutes(random.nextInt(8 * 60, 14 * 60)), store);
      jobs.add(job);
      live.add(job);
    }
    List<WaitingJob> waiting =
        live.stream()
            .filter(job -> job.state().phase() == JobPhase.PENDING)
            .map(SimulatedJob::waiting)
            .toList();
    List<ActiveJob> active = live.stream().flatMap(job -> job.active().stream()).toList();
    SchedulingPlan next =
        scheduler.plan(
            new ClusterSnapshot(
                SITE,
                hosts.all(),
                hosts.lost(),
                waiting,
                active,
                List.of(),
                Map.of(),
                JobFindings.NONE),
            now);
    for (SimulatedJob job : live) {
      JobPhase before = job.state().phase();
      job.onSchedulingResult(next.jobs().get(job.id()), now);
      changed |= before.active() && !job.state().phase().active();
    }
    for (ActiveJob job : active) {
      mostStretch = Math.max(mostStretch, requireNonNull(job.placement().terms().slot()).stretch());
    }
    plan = next;
    return hosts.applyPlan(next);
  }
}
