package io.nightgrid.cli.steer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.DryRun;
import io.nightgrid.cli.shell.Kubectl;

/** A verb's own addition to the patch of each job that its change applies to. */
@FunctionalInterface
interface Amendment {
  Amendment NONE = (job, spec, kubectl, mode) -> new Verdict.Patch(spec);

  /** Returns the patch with its further fields, or says why the job can't be changed. */
  Verdict amend(JobTree job, ObjectNode spec, Kubectl kubectl, DryRun.Mode mode);
}
