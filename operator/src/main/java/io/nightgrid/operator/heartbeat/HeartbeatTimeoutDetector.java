package io.nightgrid.operator.heartbeat;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the hosts whose heartbeats have timed out. Times are readings of the operator's monotonic
 * clock, in nanoseconds, so the clocks of the hosts don't matter.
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

  /** Records a Lease's renewal time. Returns whether the host is new or was lost until now. */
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

  /** Restarts every host's timeout, because the operator could receive no heartbeat until now. */
  synchronized void disconnectedUntil(long now) {
    listeningSince = now;
  }

  synchronized List<String> overdue(long now) {
    return alive.entrySet().stream()
        .filter(host -> now - listeningSince > timeout && now - host.getValue().at() > timeout)
        .map(Map.Entry::getKey)
        .toList();
  }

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
