package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.checkpoint.Cut;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.RunDirectory;
import io.nightgrid.launcher.checkpoint.Snapshot;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.dialect.custom.StepRunner.Ended;
import io.nightgrid.launcher.dialect.custom.StepRunner.Step;
import io.nightgrid.launcher.mpi.OwnCommand;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.AttemptProgress.Stage;
import java.nio.file.Path;
import java.util.Map;

/**
 * The engineer's own command, which the leader runs once the solver's results are published.
 *
 * <p>It works on a copy in scratch, and what it writes is committed like the solver's outputs. So a
 * run that is cut off leaves no trace among the results, and the next attempt repeats it alone.
 */
final class PostRun {
  private static final String OUTPUT_FILE = "nightgrid-postrun.log";

  private final RunOrder order;
  private final Host host;
  private final Status status;
  private final StopSignal stop;
  private final OwnCommand command;

  PostRun(RunOrder order, Host host, Status status, StopSignal stop) {
    this.order = order;
    this.host = host;
    this.status = status;
    this.stop = stop;
    this.command = host.ownCommand();
  }

  boolean isOrdered() {
    return !order.job().postRun().isEmpty();
  }

  /** Runs the command on a finished solver's outputs, and returns the verdict on the whole job. */
  Verdict run(Manifest finished, Verdict solved, Checkpointer checkpointer, LiveLog log)
      throws Exception {
    status.enter(Stage.POST_RUN);
    // A command that is begun only to be killed would have its side effects twice.
    if (stop.isRequested()) {
      return status.stopped("Stopped on request.");
    }
    Snapshot results = host.gather(finished);
    status.useStore("copying the results for postRun");
    RunDirectory directory = host.layOut(results);
    status.leaveStore();

    log.say("Running postRun on %s.".formatted(order.member().node()));
    Path workDir = host.workDir();
    var step = new Step("postRun", order.job().postRun(), workDir, Map.of());
    Ended ended = command.run(step, workDir.resolve(OUTPUT_FILE), log::add);
    host.checkRoom();
    boolean succeeded = ended.status() == 0;
    if (!succeeded && stop.isRequested()) {
      // A host that shuts down signals every process.
      return status.stopped("postRun ended while it was being stopped.");
    }

    Cut cut = directory.cut(null).orElseThrow();
    // No result is ever deleted, and only a command that succeeds may change one.
    Checkpointer.Uploader files =
        number -> {
          Snapshot stored = checkpointer.stillStored(results);
          Snapshot written = cut.uploadBesideJournal(host.store(), number, stored);
          return succeeded ? written.over(stored) : stored.over(written);
        };
    Manifest.Kind kind = succeeded ? Manifest.Kind.POST_RUN : Manifest.Kind.FAILED;
    Manifest committed = checkpointer.insist(kind, files);
    checkpointer.publish(committed);
    if (succeeded) {
      Attempt.checkWhole(committed);
    }
    return succeeded ? solved.adding("postRun succeeded.") : failure(ended);
  }

  private static Verdict failure(Ended ended) {
    return new Verdict(
        Kind.FAILED,
        ("The solver has finished and its results are published, but postRun exited with code %d."
                + " A retry runs postRun alone.%s")
            .formatted(ended.status(), ended.quoted()),
        ended.status());
  }

  /** Ends the command, if the attempt is over before it is. */
  void halt() throws InterruptedException {
    if (isOrdered()) {
      command.halt();
    }
  }
}
