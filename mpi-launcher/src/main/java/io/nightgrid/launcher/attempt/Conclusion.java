package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.SupersededException;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Commits and publishes what the solver's end means. */
final class Conclusion {
  private final Status status;
  private final StopSignal stop;
  private final Checkpointer checkpointer;
  private final Optional<Rounds> rounds;
  private final History history;
  private final SolverSteps steps;
  private final boolean keepsPartialOutputs;

  /** Takes the history as the attempt found it. */
  Conclusion(
      RunOrder order,
      Status status,
      StopSignal stop,
      Checkpointer checkpointer,
      Optional<Rounds> rounds,
      History history,
      SolverSteps steps) {
    this.status = status;
    this.stop = stop;
    this.checkpointer = checkpointer;
    this.rounds = rounds;
    this.history = history;
    this.steps = steps;
    // A batch job's outputs go to its sender, who takes them for those of the whole run.
    this.keepsPartialOutputs = order.job().command() == null;
  }

  /** Concludes a run in which the solver ended by itself, as the dialect has judged it. */
  End of(Verdict verdict) throws Exception {
    rounds.ifPresent(Rounds::awaitSaved);
    if (verdict.kind() == Kind.FINISHED) {
      return steps.hasAfter()
          ? steps.saveAndRunAfter(verdict)
          : new End(verdict, finish(verdict), null);
    }
    if (verdict.kind() == Kind.STOPPED) {
      Optional<Dump> dump = rounds.orElseThrow().leftBehind();
      return stop.isRequested() ? leaveWith(dump) : saveAndGoOn(dump, verdict);
    }
    if (stop.isRequested()) {
      // A host that shuts down signals the ranks too. A true error comes up again next time.
      saveWithoutDump();
      return End.unfinished(status.stopped("The solver ended while it was being stopped."));
    }
    // A plain command's failure is its answer, whatever it has printed.
    boolean stands = rounds.isEmpty();
    if (stands ? verdict.kind() == Kind.FAILED : Blame.countsAgainstJob(verdict)) {
      // Also if the job is tried again: the manifest is how the next attempt knows of this end.
      saveOutputs(Manifest.Kind.FAILED);
    }
    return End.unfinished(stands ? verdict : Blame.weigh(verdict, status.latest(), history));
  }

  /** The solver stays down during the copy, since it may rewrite any file when it starts. */
  private End saveAndGoOn(Optional<Dump> dump, Verdict verdict) throws Exception {
    if (dump.isEmpty()) {
      return End.unfinished(
          new Verdict(
              Kind.INTERRUPTED,
              "The solver exited when it was asked for a checkpoint, and had written none. See"
                  + " the job's logs, and check the Solver's spec.custom."));
    }
    boolean saved = checkpointer.saveOnce(dump.get());
    if (!stop.isRequested()) {
      return new End(verdict, null, dump.get());
    }
    return saved
        ? End.unfinished(status.stopped("Stopped on request."))
        : leaveWith(rounds.orElseThrow().leftBehind());
  }

  /** The last dump is part of the same commit, so a finished job has both or neither. */
  private Manifest finish(Verdict verdict) throws Exception {
    Optional<Dump> last = lastDump();
    if (last.isEmpty()) {
      checkpointer.cut(null);
    }
    Manifest finished =
        checkpointer.insistOnFinished(last.orElse(null), verdict.endedEarlyAtPercent());
    checkpointer.publish(finished);
    return finished;
  }

  /** Too many files for a checkpoint must not make a solver that has finished run again. */
  private Optional<Dump> lastDump() throws HostLostException {
    try {
      return rounds.isEmpty() ? Optional.empty() : rounds.get().atEnd();
    } catch (IOException e) {
      Log.note("The solver's last dump was not saved. " + Disk.explain(e));
      return Optional.empty();
    }
  }

  /** Concludes a run that was stopped on request, with the dump that has been set aside. */
  End leaveWith(Optional<Dump> last) throws Exception {
    if (last.isPresent()) {
      checkpointer.insistOnPublishing(checkpointer.insist(Manifest.Kind.CHECKPOINT, last.get()));
    } else {
      saveWithoutDump();
    }
    return End.unfinished(status.stopped("Stopped on request."));
  }

  /** The request may be the engineer's to stop for good, who then wants the outputs so far. */
  void saveWithoutDump() throws HostLostException, SupersededException {
    if (keepsPartialOutputs) {
      saveOutputs(Manifest.Kind.STOPPED);
    }
  }

  /** Nothing resumes from these, so a store that refuses them is not waited for. */
  private void saveOutputs(Manifest.Kind kind) throws HostLostException, SupersededException {
    try {
      checkpointer.cut(null);
    } catch (IOException e) {
      status.problem("Its outputs could not be listed. " + Disk.explain(e));
      return;
    }
    Optional<Manifest> outputs = checkpointer.tryCommit(kind, null);
    if (outputs.isPresent()) {
      checkpointer.publishOrReport(outputs.get());
    }
  }

  /**
   * How the solver's part of an attempt ended.
   *
   * @param finished the commit that says that the solver is done; null if it isn't
   * @param resumeFrom set if the solver has left only to be saved, and is to be started again
   */
  record End(Verdict verdict, @Nullable Manifest finished, @Nullable Dump resumeFrom) {
    static End unfinished(Verdict verdict) {
      return new End(verdict, null, null);
    }
  }
}
