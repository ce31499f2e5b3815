package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.runtime.PodRun;
import io.nightgrid.agent.runtime.RunState;
import io.nightgrid.agent.supervisor.PodState.Cause;
import io.nightgrid.agent.supervisor.Stay.Demand;
import io.nightgrid.agent.supervisor.Stay.Signal;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pod that has been admitted and isn't cleared away yet. Only the supervisor's thread uses it.
 */
final class Guest {
  private static final Logger LOG = LoggerFactory.getLogger(Guest.class);

  private final String name;
  private final RunOrder order;
  private final PodRun run;
  private final ForwardClock clock;
  private Stay stay;
  private Demand enforced = Demand.NONE;
  private boolean started;

  Guest(String name, RunOrder order, PodRun run, Instant now) {
    this.name = name;
    this.order = order;
    this.run = run;
    this.clock = new ForwardClock(now, System.nanoTime());
    this.stay = Stay.of(order, now);
  }

  RunOrder order() {
    return order;
  }

  /** Brings the terms up to date, and returns what they demand. */
  Demand review(Situation situation, @Nullable Duration deletionGrace) {
    Instant now = clock.read(situation.now(), System.nanoTime());
    if (deletionGrace != null) {
      stay = stay.deleted(deletionGrace, now);
    }
    if (situation.desktop()) {
      stay = stay.under(situation.policy(), now);
    }
    return stay.objection(situation.seen(), situation.now()).or(stay.due(now));
  }

  /** Sends each signal at most once, and none to a launcher that has ended by itself. */
  void enforce(Demand demand) {
    RunState state = run.state();
    boolean alive = state instanceof RunState.Preparing || state instanceof RunState.Running;
    if (!alive || demand.signal().compareTo(enforced.signal()) <= 0) {
      return;
    }
    enforced = demand;
    if (demand.signal() == Signal.KILL) {
      run.kill();
    } else {
      run.askToStop();
    }
    Cause cause = demand.cause();
    LOG.info(
        "Pod {}: {}. {}",
        name,
        demand.signal(),
        cause == null ? "It was deleted." : cause.message());
  }

  /** Returns nothing until the launcher has been started. */
  Optional<PodState> state(Instant now) {
    RunState state = run.state();
    if (state instanceof RunState.Cleared end) {
      String failure = end.setupFailure();
      Cause cause = causeOf(end);
      LOG.info(
          "Pod {} ended with code {}. {}", name, end.exitCode(), failure == null ? "" : failure);
      return Optional.of(
          new PodState.Ended(stay.startedAt(), now, end.exitCode(), end.outcome(), cause));
    }
    started |= state instanceof RunState.Running;
    return started ? Optional.of(new PodState.Running(stay.startedAt())) : Optional.empty();
  }

  private @Nullable Cause causeOf(RunState.Cleared end) {
    if (end.setupFailure() != null) {
      return new Cause(EvictionReason.SETUP_FAILED, end.setupFailure());
    }
    return enforced.cause() == null && end.outOfMemory()
        ? new Cause(
            EvictionReason.HOST_UNFIT,
            "The pod needed more memory than the host could spare. Set the job's memory per rank, so that it gets hosts with enough.")
        : enforced.cause();
  }
}
