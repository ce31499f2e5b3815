package io.nightgrid.launcher.mpi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.process.ProcessOutputRelay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The running solver, as the leader sees it: {@code mpirun}, or the only rank. */
public record RunningSolver(
    Process process, int ranks, ProcessOutputRelay output, MpiRemoteShell shell) {

  /** Relays MPI's calls to other hosts, waits a moment for the end, and says if it has come. */
  public boolean endsWithin(Duration moment) throws IOException, InterruptedException {
    shell.relay();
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
    return new SolverExit(status(), ranks, recorded, output.awaitTail(), rankErrors);
  }

  /** After {@link #exit}: says whether MPI failed to start up, which is no fault of the input. */
  public boolean mpiInitFailed() {
    return output.mpiInitFailed();
  }
}
