package io.nightgrid.cli.control;

import static io.nightgrid.common.NameLists.abridge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.inputs.InputChangeDetector;
import io.nightgrid.cli.inputs.InputChangeDetector.Comparison;
import io.nightgrid.cli.inputs.ScratchSizeEstimator;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.util.List;

/**
 * Has {@code resume} and {@code retry} take a job's inputs as they are now, and say what changed.
 *
 * @param expectsChange whether the user means the job to take a change. A job that is suspended
 *     because of a change always takes it. A job that its user suspended doesn't, as the edit may
 *     be meant for another job.
 */
record InputListRenewal(boolean expectsChange, TerminalWriter err) {
  /** Returns the patch with its further fields, or says why the job can't be changed. */
  PatchDecision amend(DynaJobView job, ObjectNode spec, Kubectl kubectl, DryRunOption.Mode mode) {
    if (!readsItsFolder(job)) {
      return new PatchDecision.Patch(spec);
    }
    try {
      var inputs = new InputChangeDetector(kubectl, job, err::warning);
      if (inputs.listsInputsAtStart()) {
        return new PatchDecision.Patch(spec);
      }
      Comparison now = inputs.compare();
      if (inputs.lacksLastCheckpoint()) {
        return new PatchDecision.Refused(
            "can't go on, since its checkpoints in .nightgrid/ have been deleted. Restore that folder, or submit a new job.");
      }
      if (expectsChange && !isSuspendedForInputChange(job) && !now.ignored().isEmpty()) {
        return refusal(job, now, kubectl);
      }
      if (needsNewList(job, now)) {
        if (mode == DryRunOption.Mode.NONE) {
          inputs.save(now.list());
        }
        return renewed(job, spec, now);
      }
      warnOfChanges(job, now, kubectl);
      return new PatchDecision.Patch(spec);
    } catch (IOException e) {
      return withUnreadableInputs(job, spec, FileSystemUtil.describe(e));
    } catch (JobSetupException | CommandException e) {
      return withUnreadableInputs(job, spec, String.valueOf(e.getMessage()));
    }
  }

  private boolean readsItsFolder(DynaJobView job) {
    boolean isPaused = !accepts(job) && job.spec().suspend();
    return (job.spec().input() != null || job.spec().inputList() != null)
        && !(isPaused && job.status().lastCheckpoint() != null);
  }

  private boolean needsNewList(DynaJobView job, Comparison now) {
    return accepts(job) || (job.spec().inputList() != null && !now.hasSubmittedList());
  }

  private boolean accepts(DynaJobView job) {
    return expectsChange || isSuspendedForInputChange(job);
  }

  private static boolean isSuspendedForInputChange(DynaJobView job) {
    return job.reason().equals("InputChanged");
  }

  private static PatchDecision refusal(DynaJobView job, Comparison now, Kubectl kubectl) {
    String command =
        job.hasEnded() || job.reason().equals("BackingOff") ? "retry --keep-inputs " : "resume ";
    String remedy = kubectl.suggest("nightgrid " + command + job.name());
    return new PatchDecision.Refused(
        ("would not take the change to %s, since %s. To run the change, submit a new job. To go on"
                + " without it: %s")
            .formatted(abridge(now.ignored()), now.why(), remedy));
  }

  private PatchDecision renewed(DynaJobView job, ObjectNode spec, Comparison now) {
    if (!now.changed().isEmpty()) {
      err.message("Job %s takes the change to %s.".formatted(job.name(), abridge(now.changed())));
    }
    if (!now.ignored().isEmpty()) {
      err.warning(
          "The change to %s doesn't reach the solver of job %s, since %s."
              .formatted(abridge(now.ignored()), job.name(), now.why()));
    }
    ScratchSizeEstimator.raise(job.spec(), now.list())
        .ifPresent(size -> spec.withObjectProperty("requires").put("scratch", size));
    return new PatchDecision.Patch(spec.put("inputList", now.list().id()));
  }

  private void warnOfChanges(DynaJobView job, Comparison now, Kubectl kubectl) {
    List<String> needed = now.changedAndRequired();
    if (!now.ignored().isEmpty()) {
      err.warning(
          "Job %s goes on without the change to %s, since %s."
              .formatted(job.name(), abridge(now.ignored()), now.why()));
    } else if (!needed.isEmpty()) {
      String remedy = kubectl.suggest("nightgrid resume --accept-changes " + job.name());
      err.warning(
          "Job %s will be suspended when its turn comes, because of the change to %s. Undo it, or accept it: %s"
              .formatted(job.name(), abridge(needed), remedy));
    }
  }

  /** Whoever can't read the folder, such as an administrator, can still let a job go on. */
  private PatchDecision withUnreadableInputs(DynaJobView job, ObjectNode spec, String cause) {
    if (isSuspendedForInputChange(job)) {
      return new PatchDecision.Refused("can't take its changed inputs. " + cause);
    }
    err.warning(
        "The inputs of job %s could not be checked for changes. %s".formatted(job.name(), cause));
    return new PatchDecision.Patch(spec);
  }
}
