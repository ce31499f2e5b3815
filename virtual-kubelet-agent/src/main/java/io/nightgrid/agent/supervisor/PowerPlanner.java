package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.availability.AvailabilityEvaluator;
import io.nightgrid.agent.platform.PowerPlan;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.AvailabilityReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when a host stays awake, and when it wakes, so that it sleeps unless jobs need it. */
final class PowerPlanner {
  /** A shorter sleep saves too little to be worth a wake. */
  private static final Duration SHORTEST_SLEEP = Duration.ofMinutes(10);

  /** A laptop gets no alarm, so it must stay awake from the end of the working day. */
  private static final Duration LAPTOP_STAYS_AWAKE = Duration.ofHours(4);

  /** Somebody who gave input this recently must be able to suspend the desktop. */
  private static final Duration STILL_AT_DESK = Duration.ofMinutes(1);

  /** These last until somebody acts, so staying awake would not get the desktop lent. */
  private static final Set<AvailabilityReason> PERSISTENT_REASONS =
      Set.of(
          AvailabilityReason.FORBIDDEN_PROCESS,
          AvailabilityReason.LOW_MEMORY,
          AvailabilityReason.LOW_DISK,
          AvailabilityReason.ON_BATTERY);

  private PowerPlanner() {}

  static PowerPlan plan(HostConditions host, boolean hasPods, boolean quarantined) {
    DesktopPolicy policy = host.policy().orElse(null);
    if (!host.desktop() || policy == null) {
      return new PowerPlan(hasPods, hasPods && host.desktop(), hasPods, null);
    }
    List<WindowSpan> wanted = wantedSpans(policy, host.pausedUntil(), host.now());
    // A laptop can be unplugged and put in a bag while it sleeps, so it is never woken.
    boolean laptop =
        SensorReading.all(SensorReading.Power.class, host.readings())
            .anyMatch(SensorReading.Power::hasBattery);
    Instant wakeAt = laptop ? null : wakeAt(wanted, policy.criteria().minIdle(), host);
    if (hasPods) {
      return new PowerPlan(true, true, true, wakeAt);
    }
    Instant soon = host.now().plus(laptop ? LAPTOP_STAYS_AWAKE : SHORTEST_SLEEP);
    if (quarantined || host.sleepRequestedAt().isPresent()) {
      return new PowerPlan(false, false, false, wakeAt);
    }
    boolean needed =
        wanted.stream().anyMatch(span -> span.opens().isBefore(soon)) && !isUnfit(policy, host);
    Duration quiet = Comparables.min(policy.criteria().minIdle(), STILL_AT_DESK);
    boolean atDesk = AvailabilityEvaluator.hasInputAfter(host.now().minus(quiet), host.readings());
    // The delay leaves time to set an alarm, and to tell the operator that the host will be back.
    return new PowerPlan(needed && !atDesk, needed || reportsSleep(policy, wakeAt), false, wakeAt);
  }

  /** An observed desktop says that it goes to sleep, or it would be counted as switched off. */
  private static boolean reportsSleep(DesktopPolicy policy, @Nullable Instant wakeAt) {
    return wakeAt != null || policy.observedSpans() != null;
  }

  /** Returns the times, not yet over, at which the desktop is both wanted and allowed to work. */
  private static List<WindowSpan> wantedSpans(
      DesktopPolicy policy, @Nullable Instant pausedUntil, Instant now) {
    Instant until = policy.wantedUntil();
    if (until == null) {
      return List.of();
    }
    var wanted = new ArrayList<WindowSpan>();
    for (WindowSpan span : policy.spans()) {
      Instant from =
          pausedUntil == null ? span.opens() : Comparables.max(span.opens(), pausedUntil);
      Instant to = Comparables.min(span.closes(), until);
      if (from.isBefore(to) && now.isBefore(to)) {
        wanted.add(new WindowSpan(from, to));
      }
    }
    return wanted;
  }

  /** A desktop that is put to sleep inside its window wakes when it would have become idle. */
  private static @Nullable Instant wakeAt(
      List<WindowSpan> wanted, Duration minIdle, HostConditions host) {
    Duration sleep = Comparables.max(minIdle, SHORTEST_SLEEP);
    Instant again = host.sleepRequestedAt().map(asked -> asked.plus(sleep)).orElse(null);
    for (WindowSpan span : wanted) {
      if (span.opens().isAfter(host.now())) {
        return span.opens();
      } else if (again != null && again.isAfter(host.now()) && span.contains(again)) {
        return again;
      }
    }
    return null;
  }

  private static boolean isUnfit(DesktopPolicy policy, HostConditions host) {
    return PERSISTENT_REASONS.contains(
        AvailabilityEvaluator.evaluateWithoutInput(policy.criteria(), host.readings()).reason());
  }
}
