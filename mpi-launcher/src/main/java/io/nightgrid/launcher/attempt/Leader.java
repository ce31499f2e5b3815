package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Runs the {@link Attempt} on a thread of its own, and ends it when a host is lost or time is up.
 * This thread never touches the store or the network, so a hung one can't keep the gang late.
 */
final class Leader implements Role {
  private final Duration slotLength;
  private final StopSignal stop;
  private final Status status;
  private final Gang gang;
  private final Attempt attempt;
  private CompletableFuture<?> followersGone = CompletableFuture.completedFuture(true);

  Leader(RunOrder order, Host host, StopSignal stop) {
    this.slotLength = order.checkpoint().slotLength();
    this.stop = stop;
    this.status = new Status(slotLength);
    this.gang = new Gang(order.gang(), Gang.SILENCE, host, stop::request);
    this.attempt = new Attempt(order, host, gang, status, stop);
  }

  @Override
  public AttemptOutcome play() {
    AttemptOutcome outcome = status.outcome(supervise());
    followersGone = gang.dismiss(outcome);
    return outcome;
  }

  private Verdict supervise() {
    CompletableFuture<Verdict> verdict =
        Threads.call("attempt", attempt::run).exceptionally(Endings::verdictOn);
    Endings.awaitAny(verdict, gang.loss(), stop.whenRequested());
    if (!verdict.isDone() && !gang.loss().isDone()) {
      if (!status.hasStartedSolver()) {
        return status.stopped("Stopped on request, before the solver had started.");
      }
      Log.say("Asked to stop within %d s.".formatted(slotLength.toSeconds()));
      Endings.awaitAny(slotLength.minus(Endings.margin(slotLength)), verdict, gang.loss());
    }
    if (verdict.isDone()) {
      return verdict.join();
    }
    return gang.loss().isDone()
        ? new Verdict(AttemptOutcome.Kind.INTERRUPTED, gang.loss().join())
        : status.stopped("Stopped on request, when the time to save its work had run out.");
  }

  /** Frees licences, and lets the followers hear of the end, or they would report a lost leader. */
  @Override
  public void leave() {
    Endings.awaitAny(
        Endings.margin(slotLength).dividedBy(2),
        CompletableFuture.allOf(followersGone, attempt.releaseLicenses(), attempt.wrapUp()));
  }
}
