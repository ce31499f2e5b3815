package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.soak.check.SoakLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The faults that are injected and not yet repaired. No two have a target in common. */
final class ActiveFaults {

  private final Map<InjectableFault, Instant> repairTimes = new ConcurrentHashMap<>();
  private final Map<Object, Instant> repairedAt = new ConcurrentHashMap<>();

  boolean affectNoneOf(Collection<?> targets) {
    return repairTimes.keySet().stream()
        .allMatch(fault -> Collections.disjoint(fault.targets(), targets));
  }

  boolean isEmpty() {
    return repairTimes.isEmpty();
  }

  void inject(InjectableFault fault, Duration duration) {
    SoakLog.print("%s, for %d s".formatted(fault.description(), duration.toSeconds()));
    repairTimes.put(fault, Instant.now().plus(duration));
    fault.inject().run();
  }

  void repairDueBy(Instant time) {
    repairTimes.forEach(
        (fault, due) -> {
          if (!due.isAfter(time)) {
            fault.repair().run();
            fault.targets().forEach(target -> repairedAt.put(target, Instant.now()));
            repairTimes.remove(fault);
          }
        });
  }

  /** Returns since when all the targets have been healthy, or the present if one isn't. */
  Instant healthySince(Collection<?> targets) {
    return affectNoneOf(targets)
        ? targets.stream()
            .map(target -> repairedAt.getOrDefault(target, Instant.EPOCH))
            .max(Comparator.naturalOrder())
            .orElseThrow()
        : Instant.now();
  }
}
