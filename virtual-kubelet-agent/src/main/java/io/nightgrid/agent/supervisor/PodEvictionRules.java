package io.nightgrid.agent.supervisor;

import static io.nightgrid.protocol.report.EvictionReason.WINDOW_CLOSED;

import io.nightgrid.agent.availability.AvailabilityEvaluator;
import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.supervisor.ReportedPodState.Cause;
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
 * Decides when one pod must be stopped or killed. The deadlines only ever move earlier.
 *
 * @param criteria those of the last policy, which still protect the owner if the policy vanishes;
 *     null on a dedicated host
 * @param deletedBy when the grace period of the pod's deletion ends
 * @param notice set once the host has asked the pod to leave, and never taken back
 */
record PodEvictionRules(
    Instant startedAt,
    Duration slotLength,
    @Nullable LendingCriteria criteria,
    @Nullable StopDeadlines deadlines,
    @Nullable Instant deletedBy,
    @Nullable Notice notice) {

  /** The pod must checkpoint and leave, and is killed if it is still here at {@code goneBy}. */
  record Notice(Cause cause, Instant goneBy) {}

  /** What the agent must do to a pod, in order of force. */
  enum Signal {
    NONE,
    STOP,
    KILL
  }

  record Action(Signal signal, @Nullable Cause cause) {
    static final Action NONE = new Action(Signal.NONE, null);

    static Action of(Signal signal, EvictionReason reason, String message) {
      return new Action(signal, new Cause(reason, message));
    }

    /** Returns the more forceful of the two, and this one if they are equal. */
    Action or(Action other) {
      return other.signal.compareTo(signal) > 0 ? other : this;
    }
  }

  static PodEvictionRules of(RunOrder order, Instant now) {
    return new PodEvictionRules(
        now, order.checkpoint().slotLength(), null, order.departure(), null, null);
  }

  /** Applies a desktop's policy. An order without deadlines gets the window's last slot. */
  PodEvictionRules withPolicy(Optional<DesktopPolicy> policy, Instant now) {
    Instant closes = policy.flatMap(p -> p.spanAt(now)).map(WindowSpan::closes).orElse(now);
    StopDeadlines next =
        deadlines == null
            ? new StopDeadlines(closes.minus(slotLength), closes)
            : deadlines.closingAt(closes, now, slotLength);
    LendingCriteria latest = policy.map(DesktopPolicy::criteria).orElse(criteria);
    return new PodEvictionRules(startedAt, slotLength, latest, next, deletedBy, notice);
  }

  PodEvictionRules withDeletion(Duration grace, Instant now) {
    Instant by = now.plus(grace);
    return deletedBy != null && deletedBy.isBefore(by)
        ? this
        : new PodEvictionRules(startedAt, slotLength, criteria, deadlines, by, notice);
  }

  /** Asks the pod to leave within the grace, unless an earlier notice ends sooner. */
  PodEvictionRules withNotice(HostAvailability why, Duration grace, Instant now) {
    Instant by = now.plus(grace);
    if (notice != null && !notice.goneBy().isAfter(by)) {
      return this;
    }
    var next = new Notice(new Cause(why.evictionReason(), why.message()), by);
    return new PodEvictionRules(startedAt, slotLength, criteria, deadlines, deletedBy, next);
  }

  /** Applies the pool's criteria. Takes the host's own time, which the sensors also use. */
  HostAvailability availability(List<SensorReading> readings, Instant now) {
    if (criteria == null) {
      return HostAvailability.IDLE;
    }
    return AvailabilityEvaluator.hasInputAfter(startedAt, readings)
        ? HostAvailability.OWNER_ACTIVE
        : AvailabilityEvaluator.evaluateDesktop(criteria, readings, now);
  }

  /**
   * Returns the action that the deadlines require. A notice stays the cause of whatever follows.
   */
  Action actionForDeadlines(Instant now) {
    Action action = actionForWindowOrDeletion(now);
    if (notice == null) {
      return action;
    }
    boolean late = action.signal() == Signal.KILL || !now.isBefore(notice.goneBy());
    return new Action(late ? Signal.KILL : Signal.STOP, notice.cause());
  }

  private Action actionForWindowOrDeletion(Instant now) {
    if (deadlines != null && !now.isBefore(deadlines.goneBy())) {
      return Action.of(Signal.KILL, WINDOW_CLOSED, "The pod had not left when its time was up.");
    }
    if (deletedBy != null) {
      return now.isBefore(deletedBy)
          ? new Action(Signal.STOP, null)
          : Action.of(
              Signal.KILL,
              WINDOW_CLOSED,
              "The pod was deleted, and had not left when its grace period ended.");
    }
    if (deadlines != null && !now.isBefore(deadlines.stopAt())) {
      return Action.of(
          Signal.STOP, WINDOW_CLOSED, "The pod was asked to stop, as the window closes.");
    }
    return Action.NONE;
  }
}
