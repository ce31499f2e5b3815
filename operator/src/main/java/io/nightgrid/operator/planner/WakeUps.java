package io.nightgrid.operator.planner;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Ticker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Wakes the reconcilers of just those resources for which a new plan says something new.
 *
 * <p>At a window's edge every waiting job has a new reason. Those trickle out, so that they hold up
 * neither the starts and stops, which share the reconcilers' threads, nor the API server.
 */
final class WakeUps {
  private final Caches caches;
  private final Trickle<JobId> newReasons = new Trickle<>();
  private final AtomicBoolean poolsChanged = new AtomicBoolean();
  private Plan last = new Plan(Map.of(), Map.of(), Map.of(), Instant.EPOCH);

  WakeUps(Caches caches) {
    this.caches = caches;
    new Ticker("wake-ups", 1).repeat(this::tick, Trickle.TICK, Trickle.TICK);
  }

  void send(Plan plan) {
    var firstReasons = new ArrayList<JobId>();
    plan.jobs()
        .forEach(
            (job, verdict) -> {
              Verdict before = last.jobs().get(job);
              if (starting(verdict)) {
                newReasons.giveWay();
              }
              if (verdict.equals(before) && !(verdict instanceof Verdict.Start)) {
                return;
              }
              if (!(verdict instanceof Verdict.Wait)) {
                wake(job);
              } else if (before instanceof Verdict.Wait) {
                newReasons.add(job);
              } else {
                firstReasons.add(job);
              }
            });
    plan.desktops()
        .forEach(
            (name, desktop) -> {
              if (!desktop.equals(last.desktops().get(name))) {
                caches.nodes().wake(name);
              }
            });
    firstReasons.forEach(this::wake);

    if (!plan.desktops().equals(last.desktops()) || !plan.windows().equals(last.windows())) {
      poolsChanged.set(true);
    }
    last = plan;
  }

  private void tick() {
    newReasons.tick().forEach(this::wake);
    if (poolsChanged.getAndSet(false)) {
      caches.pools().list().forEach(pool -> caches.pools().wake(pool.getMetadata().getName()));
    }
  }

  private static boolean starting(Verdict verdict) {
    return verdict instanceof Verdict.Start
        || (verdict instanceof Verdict.Wait wait && wait.reason() == WaitReason.DESKTOPS_OPENING);
  }

  private void wake(JobId job) {
    caches.jobs().wake(job.namespace(), job.name());
  }
}
