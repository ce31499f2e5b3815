package io.nightgrid.agent.supervisor;

import io.nightgrid.common.Comparables;
import java.time.Instant;

/**
 * The time by which a pod's deadlines are kept. It follows the host's clock forward, as after a
 * sleep, but never back, so no change of the clock gives a pod more time.
 */
final class ForwardOnlyClock {
  private Instant last;
  private long lastNanos;

  ForwardOnlyClock(Instant now, long nanos) {
    last = now;
    lastNanos = nanos;
  }

  Instant read(Instant now, long nanos) {
    last = Comparables.max(now, last.plusNanos(nanos - lastNanos));
    lastNanos = nanos;
    return last;
  }
}
