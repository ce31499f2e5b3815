package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Averages the CPU use of a changing set of processes. Those that come and go between two samples,
 * as in a build, are counted through the parent that reaps them.
 */
final class CpuUsageAverager {
  /** A child that is reaped late shows its whole life in one sample, so its share is limited. */
  private static final int MAX_UNSEEN_CORES = 4;

  private final long windowNanos;
  private final List<Total> totals = new ArrayList<>();
  private Map<Long, ProcfsReader.Load> before = Map.of();

  private record Total(long atNanos, long cpuNanos) {}

  CpuUsageAverager(Duration window) {
    windowNanos = window.toNanos();
  }

  /** Takes the processes by pid, and returns thousandths of a core over the window. */
  long sample(Map<Long, ProcfsReader.Load> now, long nanos) {
    long used = 0;
    if (!totals.isEmpty()) {
      Total last = totals.get(totals.size() - 1);
      used = last.cpuNanos() + usedSinceLastSample(now, nanos - last.atNanos());
    }
    before = now;
    totals.add(new Total(nanos, used));
    while (totals.size() > 2 && nanos - totals.get(1).atNanos() >= windowNanos) {
      totals.remove(0);
    }
    Total first = totals.get(0);
    return 1000 * (used - first.cpuNanos()) / Math.max(windowNanos, nanos - first.atNanos());
  }

  private long usedSinceLastSample(Map<Long, ProcfsReader.Load> now, long elapsedNanos) {
    long seen = 0;
    long unseen = 0;
    for (var entry : now.entrySet()) {
      ProcfsReader.Load old = before.getOrDefault(entry.getKey(), ProcfsReader.Load.NONE);
      seen += Math.max(0, entry.getValue().ownNanos() - old.ownNanos());
      // Init reaps the orphans of pods too.
      if (entry.getKey() != 1) {
        unseen += Math.max(0, entry.getValue().reapedNanos() - old.reapedNanos());
      }
    }
    for (var entry : before.entrySet()) {
      if (!now.containsKey(entry.getKey())) {
        unseen -= entry.getValue().cpuNanos();
      }
    }
    return seen + Math.max(0, Math.min(unseen, MAX_UNSEEN_CORES * elapsedNanos));
  }
}
