package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.Membership;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Does what the leader asks, until the leader ends the attempt, is lost, or takes too long. */
final class Follower implements Role {
  private final RunOrder order;
  private final Host host;
  private final StopSignal stop;
  private final CompletableFuture<Membership> joined = new CompletableFuture<>();

  Follower(RunOrder order, Host host, StopSignal stop) {
    this.order = order;
    this.host = host;
    this.stop = stop;
  }

  @Override
  public AttemptOutcome play() {
    CompletableFuture<AttemptOutcome> outcome =
        Threads.call("follower", this::serve).exceptionally(Endings::outcomeOf);
    Endings.awaitAny(outcome, stop.whenRequested());

    // From here on either the outcome is known, and nothing waits, or a stop is requested.
    Duration slotLength = order.checkpoint().slotLength();
    Duration halfMargin = Endings.margin(slotLength).dividedBy(2);
    long start = System.nanoTime();
    Endings.awaitAny(halfMargin, outcome, joined);
    if (joined.isDone() && !outcome.isDone()) {
      joined.join().requestStop();
      Endings.awaitAny(slotLength.minus(halfMargin).minusNanos(System.nanoTime() - start), outcome);
    }
    return outcome.getNow(
        Endings.outcomeOf(
            new Verdict(
                AttemptOutcome.Kind.STOPPED, "Stopped on request, with no word from the leader.")));
  }

  private AttemptOutcome serve() throws Exception {
    Membership membership = Membership.join(order.gang(), order.target().hostIndex(), Gang.SILENCE);
    joined.complete(membership);
    Log.say(
        "Joined %s, whose log has the solver's output.".formatted(order.gang().leader().node()));
    return membership.serve(host);
  }

  @Override
  public void leave() {
    // The leader sees the connection close as this process ends.
  }
}
