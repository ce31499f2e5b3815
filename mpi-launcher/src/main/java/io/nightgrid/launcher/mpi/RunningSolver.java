package io.nightgrid.launcher.mpi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.process.ProcessOutputRelay;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;

/** The running solver, as the leader sees it: {@code mpirun}, or the only rank. */
public record RunningSolver(Process process, int ranks, List<ProcessOutputRelay> outputs) {

  /** Waits a moment for the end, and says if it has come. */
  public boolean endsWithin(Duration moment) throws InterruptedException {
    return process.waitFor(moment.toMillis(), MILLISECONDS);
  }

  public CompletableFuture<?> whenEnded() {
    return process.onExit();
  }

  /** Once it has ended: returns the status of the process that the leader started. */
  public int status() {
    return process.exitValue();
  }

  /** Once it has ended and every host has halted: returns all that is known of the end. */
  public SolverExit exit(List<SolverExit.Rank> recorded, List<RankError> rankErrors)
      throws InterruptedException {
    var tail = new StringJoiner("\n");
    for (ProcessOutputRelay output : outputs) {
      tail.add(output.awaitTail());
    }
    return new SolverExit(status(), ranks, recorded, tail.toString().strip(), rankErrors);
  }

  /** After {@link #exit}: says whether MPI failed to start up, which is no fault of the input. */
  public boolean mpiInitFailed() {
    return outputs.stream().anyMatch(ProcessOutputRelay::mpiInitFailed);
  }

  /** Once every host has halted: waits for the rest of the output, and says if any was lost. */
  public Optional<String> awaitOutput() throws InterruptedException {
    for (ProcessOutputRelay output : outputs) {
      output.awaitTail();
    }
    return outputs.stream().flatMap(output -> output.loss().stream()).findFirst();
  }
}
