package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.Cut;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.RunDirectory;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.dialect.custom.CustomSolver;
import io.nightgrid.launcher.dialect.custom.StepRunner.Ended;
import io.nightgrid.launcher.dialect.custom.StepRunner.Step;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.launcher.mpi.OwnCommand;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.io.IOException;
import java.util.Optional;

/**
 * The steps {@code before} and {@code after} of a Custom dialect, which run on the leader alone. A
 * checkpoint carries their files to the other hosts and back, and spares later attempts the work.
 */
final class SolverSteps {
  private static final Dump START = new Dump(RunDirectory.START_DUMP, "the solver's start");
  private static final Dump END = new Dump(RunDirectory.END_DUMP, "the solver's end");

  private final Host host;
  private final Gang gang;
  private final Status status;
  private final StopSignal stop;
  private final Checkpointer checkpointer;
  private final LiveLog log;
  private final OwnCommand command;

  SolverSteps(
      Host host,
      Gang gang,
      Status status,
      StopSignal stop,
      Checkpointer checkpointer,
      LiveLog log) {
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
    this.checkpointer = checkpointer;
    this.log = log;
    this.command = host.ownCommand();
  }

  /** Says whether a checkpoint holds a finished solver's files, so that only after is left. */
  static boolean isAtEnd(Manifest checkpoint) {
    return END.equals(checkpoint.dump());
  }

  /** For a start from the beginning: runs the step, if any, and gives every host its share. */
  void runBefore() throws Exception {
    Optional<Step> step = host.custom().flatMap(CustomSolver::before);
    if (step.isEmpty()) {
      return;
    }
    Ended ended = run(step.get());
    if (ended.status() != 0) {
      throw new JobException(
          "The Solver's step before exited with code %d.%s"
              .formatted(ended.status(), ended.quoted()));
    }
    gang.askAll(new Message.Prepare(commit(START)), Message.Done.class);
  }

  boolean hasAfter() {
    return host.custom().flatMap(CustomSolver::after).isPresent();
  }

  /** Saves the files of a solver that has just finished, and goes on to the step after. */
  Conclusion.End saveAndRunAfter(Verdict solved) throws Exception {
    Manifest end = commit(END);
    checkpointer.publishOrReport(end);
    return runAfter(end, solved);
  }

  /** Runs the step on the files of all hosts, and commits what it leaves as the job's outputs. */
  Conclusion.End runAfter(Manifest end, Verdict solved) throws Exception {
    status.useStore("gathering the outputs of all hosts");
    RunDirectory directory = host.restoreWhole(end);
    status.leaveStore();
    Optional<Step> step = host.custom().flatMap(CustomSolver::after);
    Ended ended = step.isPresent() ? run(step.get()) : new Ended(0, "");
    if (ended.status() != 0) {
      return Conclusion.End.unfinished(
          stop.isRequested()
              ? status.stopped("The step after ended while it was being stopped.")
              : new Verdict(
                  Kind.FAILED,
                  ("The solver has finished, but the Solver's step after exited with code %d. A"
                          + " retry runs that step alone.%s")
                      .formatted(ended.status(), ended.quoted()),
                  ended.status()));
    }
    Cut cut = directory.cut(null).orElseThrow();
    Checkpointer.Uploader files =
        number ->
            cut.uploadBesideJournal(host.store(), number, checkpointer.stillStored(end.snapshot()));
    Manifest finished = checkpointer.insist(Manifest.Kind.FINISHED, files);
    checkpointer.publish(finished);
    return new Conclusion.End(solved, finished, null);
  }

  private Ended run(Step step) throws IOException, InterruptedException {
    log.say("Running the Solver's step %s on %s.".formatted(step.name(), gang.node(0)));
    Ended ended = command.run(step, host.workDir().resolve(Attempt.OUTPUT_FILE), log::add);
    host.checkRoom();
    return ended;
  }

  private Manifest commit(Dump mark) throws Exception {
    if (!checkpointer.cut(mark)) {
      throw new IOException("The files at %s could not be listed.".formatted(mark.position()));
    }
    return checkpointer.insist(Manifest.Kind.CHECKPOINT, mark);
  }
}
