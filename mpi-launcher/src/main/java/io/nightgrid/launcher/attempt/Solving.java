package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Threads;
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
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.AttemptProgress.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The part of an attempt from the solver's start to the commit of how it ended. */
final class Solving {
  /** When a host is cleared its ranks may die first, and its launcher a moment later. */
  private static final Duration BLAME_DELAY = Duration.ofSeconds(1);

  private final Host host;
  private final Gang gang;
  private final Status status;
  private final StopSignal stop;
  private final Optional<Rounds> rounds;
  private final Conclusion conclusion;
  private final NoteCollector notes;
  private final long began = System.nanoTime();
  private final CountDownLatch endOrStop = new CountDownLatch(1);
  private Optional<Instant> stoppingSince = Optional.empty();
  private boolean savedWithoutDump;

  Solving(
      Host host,
      Gang gang,
      Status status,
      StopSignal stop,
      Optional<Rounds> rounds,
      Conclusion conclusion,
      NoteCollector notes) {
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
    this.rounds = rounds;
    this.conclusion = conclusion;
    this.notes = notes;
  }

  /**
   * Takes checkpoints until the solver ends or has been stopped.
   *
   * @param onCleanExit is run if every rank returns 0
   */
  Conclusion.End follow(SolverRun solver, Runnable onCleanExit) throws Exception {
    Threads.start(
        "end-or-stop",
        () -> {
          Endings.awaitAny(solver.whenEnded(), stop.whenRequested());
          endOrStop.countDown();
        });
    while (!endsBeforeNextLook(solver)) {
      report();
      Optional<Verdict> abort = host.dialect().reasonToAbort();
      if (abort.isPresent()) {
        gang.askAll(new Message.Halt(), Message.Ranks.class);
        return conclusion.of(abort.get());
      }
      if (stop.isRequested()) {
        status.enter(Stage.STOPPING);
        Optional<Dump> last = rounds.isEmpty() ? Optional.empty() : rounds.get().finish();
        if (rounds.isEmpty() || last.isPresent()) {
          // The hosts get their processors back while the files are copied.
          gang.askAll(new Message.Halt(), Message.Ranks.class);
          return conclusion.leaveWith(last);
        }
        saveIfNoDumpComes(rounds.get());
      } else if (rounds.isPresent()) {
        rounds.get().advance();
      }
    }
    Exit exit = gather(solver);
    if (exit.isClean()) {
      onCleanExit.run();
    }
    report();
    Conclusion.End end =
        conclusion.of(
            solver.mpiInitFailed() && !exit.isClean()
                ? new Verdict(
                    Kind.INTERRUPTED, "MPI could not start. Its output ends:\n" + exit.tail())
                : host.dialect().judge(exit));
    report();
    return end;
  }

  /** The solver's end and a request to stop are noticed at once, however long the pause. */
  private boolean endsBeforeNextLook(SolverRun solver) throws IOException, InterruptedException {
    Duration running = Duration.ofNanos(System.nanoTime() - began);
    Duration pause = Pace.pause(running, rounds.map(Rounds::freeFor).orElse(running));
    boolean urgent = endOrStop.await(pause.toMillis(), TimeUnit.MILLISECONDS);
    return solver.endsWithin(urgent ? Pace.QUICKEST : Duration.ZERO);
  }

  /** A job that has never dumped has published nothing, and half its time to leave is gone. */
  private void saveIfNoDumpComes(Rounds asked) throws HostLostException, SupersededException {
    Instant now = Instant.now();
    Instant since = stoppingSince.orElse(now);
    stoppingSince = Optional.of(since);
    boolean overdue = now.isAfter(since.plus(asked.patience()));
    if (overdue && !savedWithoutDump && !asked.isSaving() && !status.hasCheckpoint()) {
      savedWithoutDump = true;
      conclusion.saveWithoutDump();
    }
  }

  private void report() {
    notes.collectIfDue();
    status.whyNoCheckpoint(host.dialect().whyNoCheckpoint());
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
}
