package io.nightgrid.cli.steer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.inputs.CurrentInputs;
import io.nightgrid.cli.inputs.CurrentInputs.Comparison;
import io.nightgrid.cli.inputs.ScratchRequest;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.DryRun;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.InputList;
import java.io.IOException;
import java.util.List;

/**
 * Has {@code resume} and {@code retry} take a job's inputs as they are now, and say what changed.
 *
 * @param expectsChange whether the user means the job to take a change. A job that rests because of
 *     one always takes it. One that was only paused doesn't, as the edit may be another job's.
 */
record InputRenewal(boolean expectsChange, Terminal err) implements Amendment {
  @Override
  public Verdict amend(JobTree job, ObjectNode spec, Kubectl kubectl, DryRun.Mode mode) {
    if (!readsItsFolder(job)) {
      return new Verdict.Patch(spec);
    }
    try {
      var inputs = new CurrentInputs(kubectl, job, this::warn);
      Comparison now = inputs.compare();
      if (expectsChange && !restsForItsInputs(job) && !now.ignored().isEmpty()) {
        return refusal(job, now, kubectl);
      }
      if (accepts(job) || (job.spec().has("inputList") && !now.hasSubmittedList())) {
        if (mode == DryRun.Mode.NONE) {
          inputs.save(now.list());
        }
        return renewed(job, spec, now);
      }
      warnOfChanges(job, now, kubectl);
      return new Verdict.Patch(spec);
    } catch (IOException e) {
      return unread(job, spec, Disk.explain(e));
    } catch (JobException | CommandException e) {
      return unread(job, spec, String.valueOf(e.getMessage()));
    }
  }

  private boolean readsItsFolder(JobTree job) {
    boolean isPaused = !accepts(job) && job.spec().path("suspend").asBoolean();
    return (job.spec().has("input") || job.spec().has("inputList"))
        && !(isPaused && job.status().has("lastCheckpoint"));
  }

  private boolean accepts(JobTree job) {
    return expectsChange || restsForItsInputs(job);
  }

  private static boolean restsForItsInputs(JobTree job) {
    return job.reason().equals("InputChanged");
  }

  private static Verdict refusal(JobTree job, Comparison now, Kubectl kubectl) {
    String command =
        job.hasEnded() || job.reason().equals("BackingOff") ? "retry --keep-inputs " : "resume ";
    return new Verdict.Impossible(
        ("would not take the change to %s, since %s. To run the change, submit a new job. To go on"
                + " without it: %s")
            .formatted(
                InputList.abridge(now.ignored()),
                now.why(),
                kubectl.suggest("nightgrid " + command + job.name())));
  }

  private Verdict renewed(JobTree job, ObjectNode spec, Comparison now) {
    if (!now.changed().isEmpty()) {
      err.message(
          "Job %s takes the change to %s.".formatted(job.name(), InputList.abridge(now.changed())));
    }
    if (!now.ignored().isEmpty()) {
      warn(
          "The change to %s doesn't reach the solver of job %s, since %s."
              .formatted(InputList.abridge(now.ignored()), job.name(), now.why()));
    }
    ScratchRequest.raise(job.spec(), now.list())
        .ifPresent(size -> spec.withObjectProperty("requires").put("scratch", size));
    return new Verdict.Patch(spec.put("inputList", now.list().id()));
  }

  private void warnOfChanges(JobTree job, Comparison now, Kubectl kubectl) {
    List<String> needed = now.changedAndRequired();
    if (!now.ignored().isEmpty()) {
      warn(
          "Job %s goes on without the change to %s, since %s."
              .formatted(job.name(), InputList.abridge(now.ignored()), now.why()));
    } else if (!needed.isEmpty()) {
      warn(
          "Job %s will rest when its turn comes, because of the change to %s. Undo it, or accept it: %s"
              .formatted(
                  job.name(),
                  InputList.abridge(needed),
                  kubectl.suggest("nightgrid resume --accept-changes " + job.name())));
    }
  }

  /** Whoever can't read the folder, such as an administrator, can still let a job go on. */
  private Verdict unread(JobTree job, ObjectNode spec, String cause) {
    if (restsForItsInputs(job)) {
      return new Verdict.Impossible("can't take its changed inputs. " + cause);
    }
    warn("The inputs of job %s could not be checked for changes. %s".formatted(job.name(), cause));
    return new Verdict.Patch(spec);
  }

  private void warn(String warning) {
    err.message(Colour.YELLOW, "warning: " + warning);
  }
}
