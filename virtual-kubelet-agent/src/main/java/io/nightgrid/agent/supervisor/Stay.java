package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.availability.Judge;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.supervisor.PodState.Cause;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a pod is on this host. Its deadlines only ever move earlier.
 *
 * @param criteria those of the last policy, which still protect the owner if the policy vanishes;
 *     null on a dedicated host
 * @param deletedBy when the grace period of the pod's deletion ends
 */
record Stay(
    Instant startedAt,
    Duration slotLength,
    @Nullable LendingCriteria criteria,
    @Nullable StopDeadlines departure,
    @Nullable Instant deletedBy) {

  /** What the agent must do to a pod, in order of force. */
  enum Signal {
    NONE,
    STOP,
    KILL
  }

  record Demand(Signal signal, @Nullable Cause cause) {
    static final Demand NONE = new Demand(Signal.NONE, null);

    static Demand of(Signal signal, EvictionReason reason, String message) {
      return new Demand(signal, new Cause(reason, message));
    }

    /** Returns the more forceful of the two, and this one if they are equal. */
    Demand or(Demand other) {
      return other.signal.compareTo(signal) > 0 ? other : this;
    }
  }

  static Stay of(RunOrder order, Instant now) {
    return new Stay(now, order.checkpoint().slotLength(), null, order.departure(), null);
  }

  /** Applies a desktop's policy. An order without a departure gets the window's last slot. */
  Stay under(Optional<DesktopPolicy> policy, Instant now) {
    Instant closes = policy.flatMap(p -> p.spanAt(now)).map(WindowSpan::closes).orElse(now);
    StopDeadlines next =
        departure == null
            ? new StopDeadlines(closes.minus(slotLength), closes)
            : departure.closingAt(closes, now, slotLength);
    return new Stay(
        startedAt,
        slotLength,
        policy.map(DesktopPolicy::criteria).orElse(criteria),
        next,
        deletedBy);
  }

  Stay deleted(Duration grace, Instant now) {
    Instant by = now.plus(grace);
    return deletedBy != null && deletedBy.isBefore(by)
        ? this
        : new Stay(startedAt, slotLength, criteria, departure, by);
  }

  /** Returns what the pool's criteria demand. Sensors tell the time by the host's clock. */
  Demand objection(List<Observation> seen, Instant now) {
    Verdict verdict = verdict(seen, now);
    return verdict.isIdle()
        ? Demand.NONE
        : Demand.of(Signal.KILL, verdict.eviction(), verdict.message());
  }

  /** Returns what the deadlines demand. */
  Demand due(Instant now) {
    if (departure != null && !now.isBefore(departure.goneBy())) {
      return Demand.of(
          Signal.KILL, EvictionReason.WINDOW_CLOSED, "The pod had not left when its time was up.");
    }
    if (deletedBy != null) {
      return now.isBefore(deletedBy)
          ? new Demand(Signal.STOP, null)
          : Demand.of(
              Signal.KILL,
              EvictionReason.WINDOW_CLOSED,
              "The pod was deleted, and had not left when its grace period ended.");
    }
    if (departure != null && !now.isBefore(departure.stopAt())) {
      return Demand.of(
          Signal.STOP,
          EvictionReason.WINDOW_CLOSED,
          "The pod was asked to stop, as the window closes.");
    }
    return Demand.NONE;
  }

  private Verdict verdict(List<Observation> seen, Instant now) {
    if (criteria == null) {
      return Verdict.IDLE;
    }
    return Judge.inputAfter(startedAt, seen)
        ? Verdict.OWNER_ACTIVE
        : Judge.desktop(criteria, seen, now);
  }
}
