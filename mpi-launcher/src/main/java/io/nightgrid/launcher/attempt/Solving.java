package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Retirement;
import io.nightgrid.launcher.checkpoint.SupersededException;
import io.nightgrid.launcher.dialect.Complaint;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Dumps;
import io.nightgrid.launcher.dialect.Exit;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.launcher.mpi.SolverRun;
import io.nightgrid.order.CheckpointOrder;
import io.nightgrid.report.Outcome.Kind;
import io.nightgrid.report.Progress.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The part of an attempt from the solver's start to the commit of how it ended. */
final class Solving {
  private static final Duration TICK = Duration.ofMillis(50);

  /** When a host is cleared its ranks may die first, and its launcher a moment later. */
  private static final Duration BLAME_DELAY = Duration.ofSeconds(1);

  private final Host host;
  private final Gang gang;
  private final Status status;
  private final StopSignal stop;
  private final Checkpointer checkpointer;
  private final Optional<Rounds> rounds;

  Solving(
      Host host,
      Gang gang,
      Status status,
      StopSignal stop,
      Checkpointer checkpointer,
      CheckpointOrder order) {
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
    this.checkpointer = checkpointer;
    this.rounds =
        host.dialect().dumps().map(dumps -> new Rounds(dumps, checkpointer, status, order));
  }

  /**
   * Takes checkpoints until the solver ends or has been stopped.
   *
   * @param onCleanExit is run if every rank returns 0
   */
  Verdict follow(SolverRun solver, Runnable onCleanExit) throws Exception {
    while (!solver.endsWithin(TICK)) {
      report();
      if (stop.isRequested()) {
        status.enter(Stage.STOPPING);
        Optional<Dump> last = rounds.isEmpty() ? Optional.empty() : rounds.get().finish();
        if (rounds.isEmpty() || last.isPresent()) {
          // The hosts get their processors back while the files are copied.
          gang.askAll(new Message.Halt(), Message.Ranks.class);
          return leaveWith(last);
        }
      } else if (rounds.isPresent()) {
        rounds.get().advance();
      }
    }
    Exit exit = gather(solver);
    if (exit.isClean()) {
      onCleanExit.run();
    }
    return conclude(
        solver.mpiInitFailed() && !exit.isClean()
            ? new Verdict(Kind.INTERRUPTED, "MPI could not start. Its output ends:\n" + exit.tail())
            : host.dialect().judge(exit));
  }

  private void report() {
    status.advance(host.dialect().percentDone(), Instant.now());
    status.trouble(host.dialect().dumps().flatMap(Dumps::trouble));
  }

  private Exit gather(SolverRun solver) throws Exception {
    if (solver.status() != 0) {
      Thread.sleep(BLAME_DELAY.toMillis());
    }
    // Every host must answer this, so a lost one is never taken for the solver's error.
    List<Exit.Rank> ranks =
        gang.askAll(new Message.Halt(), Message.Ranks.class).stream()
            .flatMap(answer -> answer.ended().stream())
            .toList();
    List<Complaint> complaints =
        gang.askAll(new Message.ReadLogs(), Message.Complaints.class).stream()
            .flatMap(answer -> answer.found().stream())
            .toList();
    return solver.exit(ranks).with(complaints);
  }

  /** Commits what the solver's end means. */
  private Verdict conclude(Verdict verdict) throws Exception {
    report();
    rounds.ifPresent(Rounds::awaitSaved);
    if (verdict.kind() == Kind.FINISHED) {
      checkpointer.cut(null);
      checkpointer.publish(checkpointer.insist(Manifest.Kind.FINISHED, null));
      Retirement.retire(host.storage());
    } else if (verdict.kind() == Kind.STOPPED) {
      Optional<Dump> last = rounds.orElseThrow().leftBehind();
      report();
      return leaveWith(last);
    } else if (stop.isRequested()) {
      // A host that shuts down signals the ranks too. A true error comes up again next time.
      return status.stopped("The solver ended while it was being stopped.");
    } else if (verdict.kind() == Kind.FAILED) {
      saveEvidence();
    }
    return verdict;
  }

  private Verdict leaveWith(Optional<Dump> last) throws Exception {
    if (last.isPresent()) {
      checkpointer.publishOrReport(checkpointer.insist(Manifest.Kind.CHECKPOINT, last.get()));
    }
    return status.stopped("Stopped on request.");
  }

  /** The error is the news, so outputs that can't be saved are not waited for. */
  private void saveEvidence() throws HostLostException, SupersededException {
    try {
      checkpointer.cut(null);
    } catch (IOException e) {
      status.problem("Its outputs could not be listed. " + Disk.explain(e));
      return;
    }
    Optional<Manifest> outputs = checkpointer.tryCommit(Manifest.Kind.FAILED, null);
    if (outputs.isPresent()) {
      checkpointer.publishOrReport(outputs.get());
    }
  }
}
