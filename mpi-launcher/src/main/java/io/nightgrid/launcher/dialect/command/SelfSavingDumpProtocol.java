package io.nightgrid.launcher.dialect.command;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RankCheckpointRequest;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.storage.checkpoint.SolverDump;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The checkpoints of a program that saves its own state when it gets a signal, and exits. What it
 * leaves behind is the checkpoint, and a resume runs the same command again.
 */
public final class SelfSavingDumpProtocol implements DumpProtocol {
  private static final SolverDump SAVED = new SolverDump("self", "the state that it saved itself");

  private final String signal;
  private final Frequency frequency;
  private final Predicate<String> workFiles;
  private volatile Optional<RankCheckpointRequest> request = Optional.empty();
  private volatile boolean signaled;

  private SelfSavingDumpProtocol(String signal, Frequency frequency, Predicate<String> workFiles) {
    this.signal = signal;
    this.frequency = frequency;
    this.workFiles = workFiles;
  }

  /**
   * Returns the protocol if the job declares that it saves its own state.
   *
   * @param workFiles the files that a checkpoint keeps, and that are no results in the end
   */
  public static Optional<SelfSavingDumpProtocol> of(
      JobOrder job, Frequency frequency, Predicate<String> workFiles) {
    return Optional.of(job.checkpointing())
        .filter(wanted -> wanted.mode() == JobOrder.Checkpointing.Mode.SELF)
        .map(wanted -> new SelfSavingDumpProtocol(wanted.signal(), frequency, workFiles));
  }

  /** Forgets the request that ended the run before. */
  public void reset() {
    request = Optional.empty();
    signaled = false;
  }

  public boolean wasSignaled() {
    return signaled;
  }

  /** After the signal no exit code says that the work is done, so the program is run again. */
  public Optional<AttemptVerdict> classifyExit(SolverExit exit) {
    var killed = exit.recorded().stream().filter(SolverExit.Rank::wasKilled).findFirst();
    if (killed.isPresent()) {
      return killed.map(AttemptVerdict::killed);
    }
    if (!signaled) {
      return Optional.empty();
    }
    return Optional.of(
        exit.recorded().size() == exit.ranks()
            ? new AttemptVerdict(Kind.STOPPED, "The command left on SIG%s.".formatted(signal))
            : AttemptVerdict.interrupted(
                "MPI ended some ranks before they had saved their state."));
  }

  @Override
  public Frequency frequency() {
    return frequency;
  }

  @Override
  public String adviceWhenOverdue() {
    return (signaled
            ? "It got SIG%s and has not exited. Have it save its state and exit on that signal."
            : "It has no handler for SIG%s. Add one, or correct spec.checkpoint.signal.")
        .formatted(signal);
  }

  /** At the last request, a program gets the signal even if it has no handler. */
  @Override
  public void request(boolean last) {
    request = Optional.of(new RankCheckpointRequest(signal, null, true, !last));
  }

  @Override
  public Optional<RankCheckpointRequest> pendingRequest() {
    return signaled ? Optional.empty() : request;
  }

  @Override
  public void onRanksRequested() {
    signaled = true;
  }

  @Override
  public Optional<SolverDump> poll(GangDumpLister hosts) {
    return Optional.empty();
  }

  @Override
  public Optional<SolverDump> dumpAfterStop(GangDumpLister hosts) {
    return Optional.of(SAVED);
  }

  @Override
  public boolean isDumpFile(String path) {
    return !signaled && workFiles.test(path);
  }

  /** Any file may hold the job's state. */
  @Override
  public boolean mayRewrite(String path) {
    return true;
  }

  /** Every file stays in its place, for the next run to find. */
  @Override
  public boolean belongsTo(SolverDump dump, String path) {
    return false;
  }
}
