package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.soak.InjectableFault.SharedComponent;
import io.nightgrid.e2e.soak.check.SoakLog;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/**
 * Opens one window after another until a number of faults has been injected, then lets every job
 * finish.
 */
final class FaultInjectionLoop {
  private static final Duration NIGHT = Duration.ofMinutes(3);
  private static final Duration TIME_TO_FINISH = Duration.ofMinutes(6);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int LONGEST_PAUSE_SECONDS = 6;
  private static final int UNFINISHED_JOBS = 5;

  private final FaultFactory faultFactory;
  private final ActiveFaults activeFaults;

  private final List<FaultKind> remaining;
  private Instant nextFaultAt = Instant.EPOCH;
  private int nightCount;

  /** Every kind is injected once, in a seeded order, before any is injected again. */
  FaultInjectionLoop(
      FaultFactory faultFactory, ActiveFaults activeFaults, List<FaultKind> kinds, int faults) {
    this.faultFactory = faultFactory;
    this.activeFaults = activeFaults;

    var sequence = new ArrayList<FaultKind>();
    while (sequence.size() < faults) {
      var round = new ArrayList<>(kinds);
      Collections.shuffle(round, faultFactory.random());
      sequence.addAll(round);
    }
    remaining = new ArrayList<>(sequence.subList(0, faults));
  }

  int nightCount() {
    return nightCount;
  }

  int remainingFaults() {
    return remaining.size();
  }

  /**
   * Runs one night to its close, or until the last fault is repaired. Returns whether any fault was
   * injected.
   */
  boolean runNight() {
    int before = remaining.size();
    SoakLog.print("Night " + ++nightCount + " begins");
    faultFactory.window().open(NIGHT);
    tickUntil(() -> isPastClose() || allFaultsAreOver(), this::nightTick);
    activeFaults.repairDueBy(Instant.MAX);
    if (!remaining.isEmpty()) {
      tickUntil(this::desktopsAreFree, () -> {});
    }
    return remaining.size() < before;
  }

  /** Keeps the window open until every job has ended, or for long enough. */
  void finish() {
    SoakLog.print("The last jobs finish");
    faultFactory.window().closeIn(TIME_TO_FINISH);
    faultFactory.dayShift().cancel();
    tickUntil(() -> faultFactory.engineer().isDone() || isPastClose(), () -> {});
    faultFactory.engineer().failUnfinished();
  }

  private boolean isPastClose() {
    return Instant.now().isAfter(faultFactory.window().closes().plusSeconds(5));
  }

  private boolean allFaultsAreOver() {
    return remaining.isEmpty() && activeFaults.isEmpty();
  }

  private boolean desktopsAreFree() {
    SoakCluster cluster = faultFactory.cluster();
    return cluster.ranks().stream().noneMatch(rank -> cluster.hostOf(rank).agentHost().isDesktop());
  }

  private void tickUntil(Callable<Boolean> done, Runnable more) {
    Awaitility.await()
        .atMost(Duration.ofHours(1))
        .pollInterval(TICK)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .until(
            () -> {
              activeFaults.repairDueBy(Instant.now());
              restartDeadProcesses();
              if (engineerCanWork()) {
                faultFactory.engineer().attendToJobs();
              }
              more.run();
              return done.call();
            });
  }

  private boolean engineerCanWork() {
    return activeFaults.affectNoneOf(Set.of(SharedComponent.API, SharedComponent.STORE));
  }

  /** Stands in for systemd and for the operator's Deployment. */
  private void restartDeadProcesses() {
    faultFactory.cluster().hosts().stream()
        .filter(host -> activeFaults.affectNoneOf(Set.of(host)))
        .forEach(host -> host.agentHost().agent().start());
    if (activeFaults.affectNoneOf(Set.of(SharedComponent.OPERATOR, SharedComponent.API))) {
      faultFactory.cluster().site().cluster().operator().daemon().start();
    }
    if (activeFaults.affectNoneOf(Set.of(SharedComponent.BRIDGE))) {
      faultFactory.cluster().batch().bridge().start();
    }
  }

  private void nightTick() {
    if (!remaining.isEmpty() && engineerCanWork()) {
      faultFactory.engineer().topUp(UNFINISHED_JOBS);
    }
    if (Instant.now().isAfter(nextFaultAt)) {
      injectNextFault();
    }
  }

  /** Injects the first of the next few faults that has a healthy target. */
  private void injectNextFault() {
    var ranks = new ArrayList<>(faultFactory.cluster().ranks());
    Collections.shuffle(ranks, faultFactory.random());
    for (FaultKind kind : remaining.stream().limit(3).toList()) {
      Optional<InjectableFault> fault =
          ranks.stream()
              .flatMap(rank -> faultFactory.against(rank, kind).stream())
              .filter(each -> activeFaults.affectNoneOf(each.targets()))
              .findFirst();
      if (fault.isPresent()) {
        remaining.remove(kind);
        activeFaults.inject(fault.get(), kind.duration(faultFactory.random()));
        nextFaultAt =
            Instant.now().plusSeconds(faultFactory.random().nextInt(1, LONGEST_PAUSE_SECONDS + 1));
        return;
      }
    }
  }
}
