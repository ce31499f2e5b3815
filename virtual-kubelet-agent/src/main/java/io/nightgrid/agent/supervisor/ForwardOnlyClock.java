package io.nightgrid.agent.supervisor;

import java.time.Instant;

/**
 * The time by which a pod's deadlines are kept. It follows the host's clock forward, as after a
 * sleep, but never back, so no change of the clock lengthens a stay.
 */
final class ForwardOnlyClock {
  private Instant last;
  private long lastNanos;

  ForwardOnlyClock(Instant now, long nanos) {
    last = now;
    lastNanos = nanos;
  }

  Instant read(Instant now, long nanos) {
    Instant carried = last.plusNanos(nanos - lastNanos);
    last = now.isAfter(carried) ? now : carried;
    lastNanos = nanos;
    return last;
  }
}
