package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.slurm.BridgedSite;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.ViolationLog;

/** A production job that takes all of Slurm's nodes, so that other jobs wait and are borrowed. */
final class SlurmDayShift {
  private final BridgedSite site;
  private final ViolationLog violations;
  private String job = "";

  SlurmDayShift(BridgedSite site, ViolationLog violations) {
    this.site = site;
    this.violations = violations;
  }

  /** Queues the job, which starts as soon as the nodes are free. */
  void submit() {
    job = site.queueDayShift();
  }

  /** Checks that nothing has moved the job or changed its priority, and ends it. */
  void cancel() {
    String seen = site.slurm().show(job, "%P %y %k");
    if (!seen.equals("main 0 (null)")) {
      violations.add(CheckedPromise.PRODUCTION_UNTOUCHED, "Slurm's job " + job + " shows " + seen);
    }
    site.slurm().run("scancel", job);
  }
}
