package io.nightgrid.operator.planner;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.operator.cluster.Caches;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;

/** Wakes the reconcilers of just those resources for which a new plan says something new. */
final class WakeUps {
  private final Caches caches;
  private Plan last = new Plan(Map.of(), Map.of(), Map.of(), Instant.EPOCH);

  WakeUps(Caches caches) {
    this.caches = caches;
  }

  void send(Plan plan) {
    plan.desktops()
        .forEach(
            (name, desktop) -> {
              if (!desktop.equals(last.desktops().get(name))) {
                caches.nodes().wake(name);
              }
            });

    // Jobs share their reconciler's threads, and a new reason for waiting is the least urgent.
    var waiting = new ArrayList<JobId>();
    plan.jobs()
        .forEach(
            (job, verdict) -> {
              if (verdict instanceof Verdict.Wait) {
                if (!verdict.equals(last.jobs().get(job))) {
                  waiting.add(job);
                }
              } else if (verdict instanceof Verdict.Start
                  || !verdict.equals(last.jobs().get(job))) {
                wake(job);
              }
            });
    waiting.forEach(this::wake);

    if (!plan.desktops().equals(last.desktops()) || !plan.windows().equals(last.windows())) {
      caches.pools().list().forEach(pool -> caches.pools().wake(pool.getMetadata().getName()));
    }
    last = plan;
  }

  private void wake(JobId job) {
    caches.jobs().wake(job.namespace(), job.name());
  }
}
