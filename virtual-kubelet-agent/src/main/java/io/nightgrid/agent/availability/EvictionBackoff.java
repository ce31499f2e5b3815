package io.nightgrid.agent.availability;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;

/**
 * Keeps a desktop unavailable for longer each time that the same passing cause ends a pod. Without
 * this, background work that comes and goes would stop one gang after another. Input needs no
 * back-off, since it has {@code minIdle}.
 */
public final class EvictionBackoff {
  private static final Duration FIRST_WAIT = Duration.ofMinutes(5);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(80);
  private static final Duration REMEMBERED_FOR = Duration.ofHours(6);
  private static final Map<EvictionReason, AvailabilityReason> CAUSES =
      Map.of(
          EvictionReason.OWNER_BUSY, AvailabilityReason.OWNER_BUSY,
          EvictionReason.LOW_DISK, AvailabilityReason.LOW_DISK,
          EvictionReason.LOW_MEMORY, AvailabilityReason.LOW_MEMORY,
          EvictionReason.SENSOR_FAILED, AvailabilityReason.SENSOR_FAILED);

  private final Map<AvailabilityReason, Eviction> latest = new EnumMap<>(AvailabilityReason.class);

  private record Eviction(Instant at, Duration waitFor, String message) {
    /** A clock that is set back must not lengthen the time by more than the time itself. */
    boolean isWithin(Duration time, Instant now) {
      return Duration.between(at, now).abs().compareTo(time) < 0;
    }
  }

  /** Notes that a pod which had started was ended. */
  public void record(EvictionReason reason, String message, Instant now) {
    AvailabilityReason cause = CAUSES.get(reason);
    if (cause == null) {
      return;
    }
    Eviction before = latest.get(cause);
    Duration wait = Duration.ZERO;
    if (before != null && before.isWithin(REMEMBERED_FOR, now)) {
      Duration doubled = before.waitFor().multipliedBy(2);
      wait = Comparables.min(Comparables.max(doubled, FIRST_WAIT), LONGEST_WAIT);
    }
    latest.put(cause, new Eviction(now, wait, message));
  }

  /** Returns the availability, or the repeated cause if the host is idle but must still wait. */
  public HostAvailability apply(HostAvailability availability, Instant now) {
    for (Map.Entry<AvailabilityReason, Eviction> entry : latest.entrySet()) {
      Eviction eviction = entry.getValue();
      if (availability.isIdle() && eviction.isWithin(eviction.waitFor(), now)) {
        return new HostAvailability(
            entry.getKey(),
            "The host takes no job for %d minutes, as the same cause has ended one again: %s"
                .formatted(eviction.waitFor().toMinutes(), eviction.message()));
      }
    }
    return availability;
  }
}
