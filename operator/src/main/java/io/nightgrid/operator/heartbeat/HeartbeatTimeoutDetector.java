package io.nightgrid.operator.heartbeat;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the hosts that have gone silent. Times are readings of the operator's monotonic clock, in
 * nanoseconds, so the clocks of the hosts don't matter.
 */
final class HeartbeatTimeoutDetector {
  private final long timeout;
  private final Map<String, Heartbeat> alive = new HashMap<>();
  private final Map<String, String> lost = new HashMap<>();
  private long listeningSince;

  HeartbeatTimeoutDetector(Duration timeout, long now) {
    this.timeout = timeout.toNanos();
    this.listeningSince = now;
  }

  /** Notes a Lease's renewal time. Returns whether that makes its host alive, which it wasn't. */
  synchronized boolean observe(String host, String renewal, long now) {
    Heartbeat last = alive.get(host);
    if (renewal.equals(last != null ? last.renewal() : lost.get(host))) {
      return false;
    }
    lost.remove(host);
    alive.put(host, new Heartbeat(renewal, now));
    return last == null;
  }

  synchronized void forget(String host) {
    alive.remove(host);
    lost.remove(host);
  }

  /** Notes that nothing could be heard until now, which is no fault of the hosts. */
  synchronized void disconnectedUntil(long now) {
    listeningSince = now;
  }

  synchronized List<String> overdue(long now) {
    return alive.entrySet().stream()
        .filter(host -> now - listeningSince > timeout && now - host.getValue().at() > timeout)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Counts the overdue hosts as lost, and returns them. */
  synchronized List<String> markOverdueLost(long now) {
    List<String> overdue = overdue(now);
    overdue.forEach(host -> lost.put(host, requireNonNull(alive.remove(host)).renewal()));
    return overdue;
  }

  synchronized boolean alive(String host) {
    return alive.containsKey(host);
  }

  private record Heartbeat(String renewal, long at) {}
}
