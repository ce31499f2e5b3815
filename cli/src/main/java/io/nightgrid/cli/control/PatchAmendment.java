package io.nightgrid.cli.control;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.kubectl.Kubectl;

/** A verb's own addition to the patch of each job that its change applies to. */
@FunctionalInterface
interface PatchAmendment {
  PatchAmendment NONE = (job, spec, kubectl, mode) -> new PatchDecision.Patch(spec);

  /** Returns the patch with its further fields, or says why the job can't be changed. */
  PatchDecision amend(DynaJobView job, ObjectNode spec, Kubectl kubectl, DryRunOption.Mode mode);
}
