package io.nightgrid.bridge.run;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.line.SiteSolver;
import io.nightgrid.bridge.line.SolverLine;
import io.nightgrid.bridge.line.SolverListFile;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.bridge.system.QueuedJob;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code nightgrid run}. On the gateway it stands in for the solver. On the cluster it resumes a
 * job that has work from desktops, and runs any other line as if it weren't there.
 *
 * @param stop is counted down at SIGTERM
 */
public record RunCommand(
    BridgeConfig config,
    BatchSystem batch,
    JobAllocation allocation,
    List<String> words,
    CountDownLatch stop) {
  static final int TERMINATED = 143;

  /** Returns the solver's exit code. */
  public int run() throws IOException, InterruptedException {
    Path folder = Path.of("").toRealPath();
    var delivery = new OutputDelivery(allocation, RunRecord.fileOf(folder, allocation, words));
    RunRecord run = RunRecord.read(delivery.recordFile()).orElse(null);
    boolean isRepeated = run != null && run.startId().equals(allocation.startId());
    if (run != null) {
      boolean isEarlierStart = !isRepeated && allocation.mayHaveRunBefore();
      Integer code = run.exitCode();
      if (isEarlierStart && code != null && delivery.moveOutputsAndCleanUp(run)) {
        PodLog.info(
            "The solver had ended before this script was started again, and its outputs are in place.");
        run.ended(allocation.startId(), code, run.outputs()).writeTo(delivery.recordFile());
        return code;
      }
      if (!isEarlierStart || code != null) {
        Files.delete(delivery.recordFile());
        run = null;
      }
    }
    if (allocation.partition().equals(config.gateway())) {
      return onGateway(run, isRepeated, folder, delivery);
    }
    return run == null ? runPlainly() : onCluster(run, delivery);
  }

  private int onGateway(
      @Nullable RunRecord earlier, boolean isRepeated, Path folder, OutputDelivery delivery)
      throws IOException, InterruptedException {
    var standIn = new GatewayStandIn(config, batch, delivery, stop);
    String runId = UUID.randomUUID().toString().substring(0, 8);
    if (isRepeated) {
      return standIn.refuse(runId, "its script runs the same line twice");
    }
    RunRecord run;
    try {
      run =
          earlier != null && earlier.storeUid() != null
              ? earlier
              : BorrowedInputs.record(line(), folder, allocation, runId)
                  .writeTo(delivery.recordFile());
    } catch (BridgeException | JobSetupException | IOException e) {
      return standIn.refuse(runId, String.valueOf(e.getMessage()));
    }
    return standIn.follow(run);
  }

  private int onCluster(RunRecord run, OutputDelivery delivery)
      throws IOException, InterruptedException {
    if (run.storeUid() != null && hasWork(ManifestHistory.read(run.store()))) {
      new SolverOutputPrinter(run).printNew();
      Optional<AttemptOutcome> outcome = resume(run);
      AfterResume next = AfterResume.of(outcome.orElse(null), run.failedResumes());
      if (next == AfterResume.DELIVER) {
        return delivery.deliverAll(run, 0);
      }
      if (stop.getCount() == 0) {
        delivery.deliverSoFar(run);
        return TERMINATED;
      }
      if (next == AfterResume.FAIL) {
        return delivery.deliverAll(
            run, outcome.map(AttemptOutcome::exitCode).filter(code -> code != 0).orElse(1));
      }
      if (next == AfterResume.REQUEUE) {
        run.afterFailedResume().writeTo(delivery.recordFile());
        return requeue();
      }
      PodLog.info("The checkpoint can't be resumed here, so the solver starts from the beginning.");
    } else {
      delivery.discard(run);
    }
    Files.delete(delivery.recordFile());
    return runPlainly();
  }

  private static boolean hasWork(ManifestHistory history) {
    return !history.checkpoints().isEmpty()
        || history.finished().isPresent()
        || !history.unreadable().isEmpty();
  }

  /** The launcher asks for further attempts to confirm a crash, or damage to a checkpoint. */
  private Optional<AttemptOutcome> resume(RunRecord run) throws InterruptedException {
    Optional<AttemptOutcome> outcome = Optional.empty();
    for (int tries = 0; tries < 3 && stop.getCount() > 0; tries++) {
      try {
        outcome = new AllocationGang(config, batch, allocation, stop).run(run, solverOrderOf(run));
      } catch (BridgeException | IOException | GeneralSecurityException | WireFormatException e) {
        PodLog.info(String.valueOf(e.getMessage()));
        awaitStop();
      }
      if (outcome.filter(it -> it.kind() != AttemptOutcome.Kind.INTERRUPTED).isPresent()) {
        break;
      }
    }
    return outcome;
  }

  private SolverOrder solverOrderOf(RunRecord run) {
    String name = run.work().solverName();
    return SolverListFile.read(config.solvers()).stream()
        .map(SiteSolver::order)
        .filter(order -> order.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new BridgeException("The Solver %s is gone.".formatted(name)));
  }

  /** Asks until the batch system's signal comes, so that the script's next line never runs. */
  private int requeue() throws InterruptedException {
    PodLog.info(
        "The solver could not be resumed now. The job is requeued, and keeps its checkpoint.");
    do {
      try {
        batch
            .job(allocation.jobId())
            .filter(job -> job.state() == QueuedJob.State.RUNNING)
            .ifPresent(batch::requeue);
      } catch (BridgeException | BatchScriptException e) {
        PodLog.info(String.valueOf(e.getMessage()));
      }
    } while (!awaitStop());
    return TERMINATED;
  }

  private boolean awaitStop() throws InterruptedException {
    return stop.await(config.times().interval().toSeconds(), TimeUnit.SECONDS);
  }

  private SolverLine line() {
    List<SiteSolver> solvers = SolverListFile.read(config.solvers());
    return SolverLine.parse(words, word -> solverOf(word, solvers));
  }

  /**
   * A program on the job's PATH counts only as the Solver that is the same file, and so the same
   * build.
   */
  private static Optional<SiteSolver> solverOf(String word, List<SiteSolver> solvers) {
    Optional<Path> program =
        Stream.of(
                word.contains("/")
                    ? new String[] {""}
                    : System.getenv().getOrDefault("PATH", "").split(":", -1))
            .map(folder -> Path.of(folder).resolve(word))
            .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
            .findFirst();
    return solvers.stream()
        .filter(
            solver ->
                program
                    .map(path -> isSameFile(path, solver.order().executable()))
                    .orElse(solver.isCalled(word)))
        .max(Comparator.comparing(solver -> solver.order().name().equals(word)));
  }

  private static boolean isSameFile(Path program, String executable) {
    try {
      return Files.isSameFile(program, Path.of(executable));
    } catch (IOException notInstalledHere) {
      return false;
    }
  }

  /** A line that names its own MPI launcher runs as it is typed. Any other gets the Solver's. */
  private int runPlainly() throws IOException, InterruptedException {
    var builder = new ProcessBuilder(new ArrayList<>(words)).inheritIO();
    if (!SolverLine.beginsWithLauncher(words)) {
      solverOf(words.get(0), SolverListFile.read(config.solvers()))
          .ifPresent(solver -> useSolver(builder, solver.order()));
    }
    return runAsTyped(builder, stop);
  }

  private void useSolver(ProcessBuilder builder, SolverOrder solver) {
    builder.command().set(0, solver.executable());
    solver.env().forEach(builder.environment()::putIfAbsent);
    SolverOrder.Mpi mpi = solver.mpi();
    if (mpi != null) {
      String mpirun = (mpi.home() == null ? "" : mpi.home() + "/bin/") + "mpirun";
      builder.command().addAll(0, List.of(mpirun, "-np", Integer.toString(allocation.ranks())));
    }
  }

  /** Runs a program in the user's own locale, which this command's header has replaced. */
  public static int runAsTyped(ProcessBuilder builder, CountDownLatch stop)
      throws IOException, InterruptedException {
    String locale = builder.environment().remove("NIGHTGRID_USER_LC_ALL");
    builder
        .environment()
        .compute("LC_ALL", (name, own) -> locale == null || locale.isEmpty() ? null : locale);
    return awaitExit(builder.start(), stop);
  }

  /**
   * A batch system signals every process, and MPI aborts at a second signal, so ours comes late.
   */
  static int awaitExit(Process process, CountDownLatch stop) throws InterruptedException {
    while (!process.waitFor(1, TimeUnit.SECONDS)) {
      if (stop.getCount() == 0 && !process.waitFor(20, TimeUnit.SECONDS)) {
        process.destroy();
      }
    }
    return process.exitValue();
  }
}
