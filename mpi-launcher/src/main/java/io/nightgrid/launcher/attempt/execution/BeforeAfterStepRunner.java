package io.nightgrid.launcher.attempt.execution;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.attempt.AttemptRunner;
import io.nightgrid.launcher.attempt.checkpointing.CheckpointCoordinator;
import io.nightgrid.launcher.attempt.host.HostWorker;
import io.nightgrid.launcher.attempt.status.AttemptStatusTracker;
import io.nightgrid.launcher.attempt.status.LiveLogUploader;
import io.nightgrid.launcher.attempt.status.StopSignal;
import io.nightgrid.launcher.checkpoint.Cut;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.RunDirectory;
import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.custom.CustomSolverDialect;
import io.nightgrid.launcher.dialect.custom.StepRunner.Step;
import io.nightgrid.launcher.dialect.custom.StepRunner.StepResult;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.process.StepCommandRunner;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.io.IOException;
import java.util.Optional;

/**
 * The steps {@code before} and {@code after} of a Custom dialect, which run on the leader alone. A
 * checkpoint carries their files to the other hosts and back, and spares later attempts the work.
 */
public final class BeforeAfterStepRunner {
  private static final Dump START = new Dump(RunDirectory.START_DUMP, "the solver's start");
  private static final Dump END = new Dump(RunDirectory.END_DUMP, "the solver's end");

  private final HostWorker host;
  private final GangCoordinator gang;
  private final AttemptStatusTracker status;
  private final StopSignal stop;
  private final CheckpointCoordinator checkpoints;
  private final LiveLogUploader log;
  private final StepCommandRunner command;

  public BeforeAfterStepRunner(
      HostWorker host,
      GangCoordinator gang,
      AttemptStatusTracker status,
      StopSignal stop,
      CheckpointCoordinator checkpoints,
      LiveLogUploader log) {
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
    this.checkpoints = checkpoints;
    this.log = log;
    this.command = host.newStepRunner();
  }

  /** Says whether a checkpoint holds a finished solver's files, so that only after is left. */
  public static boolean isAtEnd(Manifest checkpoint) {
    return END.equals(checkpoint.dump());
  }

  /** For a start from the beginning: runs the step, if any, and gives every host its share. */
  public void runBefore() throws Exception {
    Optional<Step> step = host.custom().flatMap(CustomSolverDialect::before);
    if (step.isEmpty()) {
      return;
    }
    StepResult result = run(step.get());
    if (result.status() != 0) {
      throw new JobException(
          "The Solver's step before exited with code %d.%s"
              .formatted(result.status(), result.outputSentence()));
    }
    gang.askAll(new GangMessage.Prepare(commit(START)), GangMessage.Done.class);
  }

  boolean hasAfter() {
    return host.custom().flatMap(CustomSolverDialect::after).isPresent();
  }

  /** Saves the files of a solver that has just finished, and goes on to the step after. */
  SolverExitHandler.Result saveAndRunAfter(AttemptVerdict solved) throws Exception {
    Manifest end = commit(END);
    checkpoints.publishOrReport(end);
    return runAfter(end, solved);
  }

  /** Runs the step on the files of all hosts, and commits what it leaves as the job's outputs. */
  public SolverExitHandler.Result runAfter(Manifest end, AttemptVerdict solved) throws Exception {
    status.beginStoreOperation("gathering the outputs of all hosts");
    RunDirectory directory = host.restoreAllRanks(end);
    status.endStoreOperation();
    Optional<Step> step = host.custom().flatMap(CustomSolverDialect::after);
    StepResult result = step.isPresent() ? run(step.get()) : new StepResult(0, "");
    if (result.status() != 0) {
      return SolverExitHandler.Result.unfinished(
          stop.isRequested()
              ? status.stoppedVerdict("The step after ended while it was being stopped.")
              : new AttemptVerdict(
                  Kind.FAILED,
                  ("The solver has finished, but the Solver's step after exited with code %d. A"
                          + " retry runs that step alone.%s")
                      .formatted(result.status(), result.outputSentence()),
                  result.status()));
    }
    Cut cut = directory.cut(null).orElseThrow();
    CheckpointCoordinator.Uploader files =
        number ->
            cut.uploadBesideJournal(host.store(), number, checkpoints.stillStored(end.snapshot()));
    Manifest finished = checkpoints.commitWithRetry(Manifest.Kind.FINISHED, files);
    checkpoints.publish(finished);
    return new SolverExitHandler.Result(solved, finished, null);
  }

  private StepResult run(Step step) throws IOException, InterruptedException {
    log.announce("Running the Solver's step %s on %s.".formatted(step.name(), gang.node(0)));
    StepResult result =
        command.run(step, host.workDir().resolve(AttemptRunner.OUTPUT_FILE), log::add);
    host.checkScratchSpace();
    return result;
  }

  private Manifest commit(Dump mark) throws Exception {
    if (!checkpoints.capture(mark)) {
      throw new IOException("The files at %s could not be listed.".formatted(mark.position()));
    }
    return checkpoints.commitWithRetry(Manifest.Kind.CHECKPOINT, mark);
  }
}
