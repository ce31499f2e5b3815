package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Journal;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.dialect.Exit;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.launcher.mpi.SolverRun;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.order.RunOrder;
import io.nightgrid.report.Outcome.Kind;
import io.nightgrid.report.Progress.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The steps of one attempt, as the leader takes them. Any step may block on the store; keeping to
 * deadlines is the business of {@link Leader}.
 */
final class Attempt {
  /** The solver's output over all attempts. It is saved and published like any other output. */
  private static final String OUTPUT_FILE = "nightgrid.log";

  private static final Duration TICK = Duration.ofMillis(50);

  /** When a host is cleared its ranks may die first, and its launcher a moment later. */
  private static final Duration BLAME_DELAY = Duration.ofSeconds(1);

  private final RunOrder order;
  private final Host host;
  private final Gang gang;
  private final Status status;
  private final StopSignal stop;

  Attempt(RunOrder order, Host host, Gang gang, Status status, StopSignal stop) {
    this.order = order;
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
  }

  Verdict run() throws Exception {
    gang.form(status::progress);
    status.enter(Stage.RESTORING);
    Store store = host.storage().open();

    History history = History.read(store);
    history.checkpoints().stream().findFirst().ifPresent(last -> status.latest(last.report()));
    if (history.finished().isPresent()) {
      return alreadyFinished(history.finished().get());
    }
    var setup = new Setup(solverBuild(), order.gang().ranks(), order.gang().machineType());
    var journal = new Journal(store, order.job().attempt(), setup);
    history = journal.begin();
    // An attempt that was cut off may have finished just now.
    if (history.finished().isPresent()) {
      return alreadyFinished(history.finished().get());
    }

    var checkpointer = new Checkpointer(gang, journal, status);
    checkpointer.restore(history, setup);
    SolverRun solver = start();
    return watch(solver, checkpointer)
        ? conclude(solver, checkpointer)
        : status.stopped("Stopped on request.");
  }

  private Verdict alreadyFinished(Manifest finished) throws IOException {
    host.publish(finished);
    return new Verdict(
        Kind.FINISHED, "The job had finished in attempt %d.".formatted(finished.attempt()), 0);
  }

  private String solverBuild()
      throws IOException, JobException, DamagedException, HostLostException {
    List<Message.Build> builds = gang.askAll(new Message.Inspect(), Message.Build.class);
    for (int other = 1; other < builds.size(); other++) {
      if (!builds.get(other).equals(builds.get(0))) {
        throw new JobException(
            "The executable %s differs between %s and %s. Install one build on every host."
                .formatted(order.solver().executable(), gang.node(0), gang.node(other)));
      }
    }
    return builds.get(0).id();
  }

  private SolverRun start() throws IOException, JobException {
    status.enter(Stage.SOLVING);
    return host.ranks()
        .start(
            (index, command) ->
                gang.ask(index, new Message.RunDaemon(command), Message.Exited.class).status(),
            host.workDir().resolve(OUTPUT_FILE),
            host.dialect()::observe);
  }

  /** Takes checkpoints until the solver ends by itself (true) or has been stopped (false). */
  private boolean watch(SolverRun solver, Checkpointer checkpointer) throws Exception {
    Optional<Rounds> rounds =
        host.dialect()
            .dumps()
            .map(
                dumps ->
                    new Rounds(
                        dumps, host, gang, checkpointer, status, order.checkpoint().every()));
    while (!solver.endsWithin(TICK)) {
      status.advance(host.dialect().percentDone(), Instant.now());
      if (stop.isRequested()) {
        status.enter(Stage.STOPPING);
        if (rounds.isEmpty() || rounds.get().finish()) {
          return false;
        }
      } else if (rounds.isPresent()) {
        rounds.get().advance();
      }
    }
    return true;
  }

  /** Finds out what the solver's end means, and commits it. */
  private Verdict conclude(SolverRun solver, Checkpointer checkpointer) throws Exception {
    if (solver.status() != 0) {
      Thread.sleep(BLAME_DELAY.toMillis());
    }
    // Every host must answer this, so a lost one is never taken for the solver's error.
    List<Exit.Rank> ranks =
        gang.askAll(new Message.Halt(), Message.Ranks.class).stream()
            .flatMap(answer -> answer.ended().stream())
            .toList();
    Exit exit = solver.exit(ranks);
    Verdict verdict =
        solver.mpiInitFailed() && !exit.isClean()
            ? new Verdict(Kind.INTERRUPTED, "MPI could not start. Its output ends:\n" + exit.tail())
            : host.dialect().judge(exit);
    if (verdict.kind() == Kind.FINISHED) {
      checkpointer.cut(null);
      host.publish(checkpointer.commit(Manifest.Kind.FINISHED, null));
    } else if (stop.isRequested()) {
      // A host that shuts down signals the ranks too. A true error comes up again next time.
      return status.stopped("The solver ended while it was being stopped.");
    } else if (verdict.kind() == Kind.FAILED) {
      try {
        checkpointer.cut(null);
        host.publish(checkpointer.commit(Manifest.Kind.FAILED, null));
      } catch (IOException e) {
        Log.say("The outputs of the failed run were not published. " + Disk.explain(e));
      }
    }
    return verdict;
  }
}
