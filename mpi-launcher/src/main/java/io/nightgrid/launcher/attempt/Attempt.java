package io.nightgrid.launcher.attempt;

import static java.util.stream.Collectors.joining;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Journal;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Retirement;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.checkpoint.StoreSweep;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.launcher.mpi.SolverRun;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.protocol.order.GangOrder.Member;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.AttemptProgress.Stage;
import io.nightgrid.protocol.report.CheckpointReport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The steps of one attempt, as the leader takes them. Any step may block on the store; keeping to
 * deadlines is the business of {@link Leader}.
 */
final class Attempt {
  /** The solver's output over all attempts. It is saved and published like any other output. */
  static final String OUTPUT_FILE = "nightgrid.log";

  private static final Duration LOG_PATIENCE = Duration.ofSeconds(10);

  private final RunOrder order;
  private final Host host;
  private final Gang gang;
  private final Status status;
  private final StopSignal stop;
  private final PostRun postRun;
  private volatile Optional<Licenses> licenses = Optional.empty();
  private volatile Optional<LiveLog> liveLog = Optional.empty();

  Attempt(RunOrder order, Host host, Gang gang, Status status, StopSignal stop) {
    this.order = order;
    this.host = host;
    this.gang = gang;
    this.status = status;
    this.stop = stop;
    this.postRun = new PostRun(order, host, status, stop);
  }

  Verdict run() throws Exception {
    gang.form(status::progress);
    status.enter(Stage.RESTORING);
    status.useStore("reading the job's checkpoints");
    Store store = host.open();

    History history = History.read(store);
    history.checkpoints().stream().findFirst().ifPresent(last -> status.latest(last.report()));
    if (history.isOver(postRun.isOrdered())) {
      return alreadyOver(history);
    }
    Optional<Setup> solvedWith = history.finished().map(Manifest::setup);
    Setup setup =
        solvedWith.isPresent()
            ? solvedWith.get()
            : new Setup(solverBuild(history), order.gang().ranks(), order.gang().machineType());
    var journal = new Journal(store, order.job().attempt(), setup);
    history = journal.begin(postRun.isOrdered());
    // An attempt that was cut off may have finished just now.
    if (history.isOver(postRun.isOrdered())) {
      return alreadyOver(history);
    }

    if (history.lastNumber() == 0) {
      StoreSweep.start(host.storage().catalog(), order.job().uid());
    }
    var log = new LiveLog(store, order.job().attempt());
    liveLog = Optional.of(log);
    try {
      return work(history, setup, new Checkpointer(gang, host, journal, status, stop), log);
    } finally {
      new NoteCollector(gang, status, log).collect();
      Endings.awaitAny(LOG_PATIENCE, log.close());
    }
  }

  private Verdict work(History history, Setup setup, Checkpointer checkpointer, LiveLog log)
      throws Exception {
    Manifest finished = history.finished().orElse(null);
    Verdict verdict;
    if (finished == null) {
      Conclusion.End end = solve(history, setup, checkpointer, log);
      finished = end.finished();
      verdict = end.verdict();
    } else {
      checkpointer.publish(finished);
      verdict = finishedIn(finished);
    }
    if (finished != null) {
      checkWhole(finished);
    }
    if (finished != null && postRun.isOrdered()) {
      verdict = postRun.run(finished, verdict, checkpointer, log);
    }
    if (verdict.kind() == Kind.FINISHED) {
      Retirement.retire(host.storage());
    }
    return verdict;
  }

  private Conclusion.End solve(History history, Setup setup, Checkpointer checkpointer, LiveLog log)
      throws Exception {
    Store store = host.store();
    licenses = host.dialect().licensing().map(licensing -> new Licenses(licensing, store, order));
    if (licenses.isPresent()) {
      licenses.get().releaseEarlier(history);
    }
    if (order.solver().mpi() != null) {
      status.leaveStore();
      host.ranks().locate(gang.checkMpiPorts());
    }
    status.useStore("copying the job's files");
    String origin = checkpointer.restore(history, setup);
    status.leaveStore();
    String hosts = order.gang().members().stream().map(Member::node).collect(joining(", "));
    log.say("Attempt %d starts on %s, from %s.".formatted(order.job().attempt(), hosts, origin));
    status.whyNoCheckpoint(host.dialect().whyNoCheckpoint());
    var steps = new SolverSteps(host, gang, status, stop, checkpointer, log);
    CheckpointReport restored = status.latest();
    if (restored == null) {
      steps.runBefore();
    }
    Optional<Manifest> atEnd =
        history.checkpoints().stream()
            .filter(checkpoint -> restored != null && checkpoint.number() == restored.number())
            .filter(SolverSteps::isAtEnd)
            .findFirst();
    if (atEnd.isPresent()) {
      status.enter(Stage.SOLVING);
      return steps.runAfter(atEnd.get(), finishedIn(atEnd.get()));
    }
    return runSolver(history, checkpointer, steps, log);
  }

  /** Starts the solver, and starts it again whenever it has left for a periodic checkpoint. */
  private Conclusion.End runSolver(
      History history, Checkpointer checkpointer, SolverSteps steps, LiveLog log) throws Exception {
    var notes = new NoteCollector(gang, status, log);
    while (true) {
      SolverRun solver = start(log);
      licenses.ifPresent(Licenses::noteHolder);
      Optional<Rounds> rounds = Rounds.of(order, host.dialect(), gang, checkpointer, status);
      var conclusion = new Conclusion(order, status, stop, checkpointer, rounds, history, steps);
      Conclusion.End end =
          new Solving(host, gang, status, stop, rounds, conclusion, notes)
              .follow(solver, () -> licenses.ifPresent(Licenses::markReturned));
      Dump saved = end.resumeFrom();
      if (saved == null) {
        return end;
      }
      log.say("The solver goes on from %s.".formatted(saved.position()));
      gang.askAll(new Message.Resume(saved), Message.Done.class);
    }
  }

  /** Once the ranks are gone: frees licences that they had no time to return. */
  CompletableFuture<?> releaseLicenses() {
    return licenses.isPresent()
        ? licenses.get().releaseOwn()
        : CompletableFuture.completedFuture(true);
  }

  /** Once the attempt is over, however far it has come: ends postRun, and sends the log's rest. */
  CompletableFuture<?> wrapUp() {
    return Threads.call(
        "wrap-up",
        () -> {
          postRun.halt();
          return liveLog.map(log -> log.close().join());
        });
  }

  private Verdict alreadyOver(History history) throws IOException, JobException {
    host.publish(history.outputs().orElseThrow(), () -> true);
    checkWhole(history.outputs().orElseThrow());
    Retirement.retire(host.storage());
    return finishedIn(history.finished().orElseThrow());
  }

  /** Fails a job that has finished, once it has published all that it could, if any is missing. */
  static void checkWhole(Manifest outputs) throws JobException {
    List<String> unsaved = outputs.snapshot().unsaved();
    if (!unsaved.isEmpty()) {
      throw new JobException(
          "The job has run to its end, but its results are not whole. " + unsaved.get(0));
    }
  }

  private static Verdict finishedIn(Manifest finished) {
    return new Verdict(
        Kind.FINISHED,
        "The solver had finished in attempt %d.".formatted(finished.attempt()),
        0,
        false,
        finished.endedEarlyAtPercent());
  }

  private String solverBuild(History history)
      throws IOException, JobException, DamagedException, HostLostException {
    try {
      return commonBuild();
    } catch (JobException e) {
      throw Blame.onHost(e, !history.checkpoints().isEmpty());
    }
  }

  private String commonBuild()
      throws IOException, JobException, DamagedException, HostLostException {
    List<Message.Build> builds = gang.askAll(new Message.Inspect(), Message.Build.class);
    for (int other = 1; other < builds.size(); other++) {
      if (!builds.get(other).equals(builds.get(0))) {
        throw new JobException(
            ("The executable %s, or a library of its build, differs between %s and %s. Install one"
                    + " build on every host.")
                .formatted(order.solver().executable(), gang.node(0), gang.node(other)));
      }
    }
    return builds.get(0).id();
  }

  private SolverRun start(LiveLog log) throws IOException, JobException {
    status.enter(Stage.SOLVING);
    try {
      return host.ranks()
          .start(
              (index, command) ->
                  gang.ask(index, new Message.RunDaemon(command), Message.Exited.class).status(),
              host.workDir().resolve(OUTPUT_FILE),
              line -> {
                host.dialect().observe(line);
                log.add(line);
              });
    } catch (JobException e) {
      throw Blame.onHost(e, status.hasCheckpoint());
    }
  }
}
