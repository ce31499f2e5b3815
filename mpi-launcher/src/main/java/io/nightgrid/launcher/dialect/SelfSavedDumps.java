package io.nightgrid.launcher.dialect;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * The checkpoints of a program that saves its own state when it gets a signal, and exits. What it
 * leaves behind is the checkpoint, and a resume runs the same command again.
 */
final class SelfSavedDumps implements Dumps {
  private static final Dump SAVED = new Dump("self", "the state that it saved itself");

  private final String signal;
  private final Frequency frequency;
  private final Predicate<String> workFiles;
  private volatile Optional<RankRequest> request = Optional.empty();
  private volatile boolean asked;

  private SelfSavedDumps(String signal, Frequency frequency, Predicate<String> workFiles) {
    this.signal = signal;
    this.frequency = frequency;
    this.workFiles = workFiles;
  }

  /**
   * Returns them for a job that says that it saves itself.
   *
   * @param workFiles the files that a checkpoint keeps, and that are no results in the end
   */
  static Optional<SelfSavedDumps> of(
      JobOrder job, Frequency frequency, Predicate<String> workFiles) {
    JobOrder.Checkpointing checkpointing = job.checkpointing();
    return checkpointing.mode() == JobOrder.Checkpointing.Mode.SELF
        ? Optional.of(new SelfSavedDumps(checkpointing.signal(), frequency, workFiles))
        : Optional.empty();
  }

  /** Forgets the request that ended the run before. */
  void reset() {
    request = Optional.empty();
    asked = false;
  }

  boolean wasAsked() {
    return asked;
  }

  /** After the signal no exit code says that the work is done, so the program is run again. */
  Optional<Verdict> judge(Exit exit) {
    Optional<Exit.Rank> killed = exit.recorded().stream().filter(Exit.Rank::wasKilled).findFirst();
    if (killed.isPresent()) {
      return killed.map(Verdict::killed);
    }
    if (!asked) {
      return Optional.empty();
    }
    return Optional.of(
        exit.recorded().size() == exit.ranks()
            ? new Verdict(Kind.STOPPED, "The command left on SIG%s.".formatted(signal))
            : new Verdict(
                Kind.INTERRUPTED, "MPI ended some ranks before they had saved their state."));
  }

  @Override
  public Frequency frequency() {
    return frequency;
  }

  @Override
  public String adviceWhenOverdue() {
    return (asked
            ? "It got SIG%s and has not exited. Have it save its state and exit on that signal."
            : "It has no handler for SIG%s. Add one, or correct spec.checkpoint.signal.")
        .formatted(signal);
  }

  /** A program that must leave anyway gets the signal even if it has no handler. */
  @Override
  public void request(boolean last) {
    request = Optional.of(new RankRequest(signal, null, true, !last));
  }

  @Override
  public Optional<RankRequest> pendingRequest() {
    return asked ? Optional.empty() : request;
  }

  @Override
  public void ranksAsked() {
    asked = true;
  }

  @Override
  public Optional<Dump> poll(Surveyor hosts) {
    return Optional.empty();
  }

  @Override
  public Optional<Dump> leftBehind(Surveyor hosts) {
    return Optional.of(SAVED);
  }

  @Override
  public boolean claim(Dump dump) {
    return true;
  }

  @Override
  public void release() {
    // The program has exited.
  }

  @Override
  public boolean isDumpFile(String path) {
    return !asked && workFiles.test(path);
  }

  /** Every file stays in its place, for the next run to find. */
  @Override
  public boolean knowsStateFiles() {
    return false;
  }

  @Override
  public boolean belongsTo(Dump dump, String path) {
    return false;
  }

  @Override
  public OptionalInt rankOf(String path) {
    return OptionalInt.empty();
  }
}
