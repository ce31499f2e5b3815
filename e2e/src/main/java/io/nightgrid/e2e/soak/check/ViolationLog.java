package io.nightgrid.e2e.soak.check;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The broken promises of a run. Each is logged once. */
public final class ViolationLog {
  private final Set<Map.Entry<CheckedPromise, String>> seen = ConcurrentHashMap.newKeySet();

  public void add(CheckedPromise promise, String finding) {
    if (seen.add(Map.entry(promise, finding))) {
      SoakLog.print("VIOLATION %s: %s".formatted(promise, finding));
    }
  }

  public int count() {
    return seen.size();
  }

  public boolean contains(CheckedPromise promise) {
    return seen.stream().anyMatch(violation -> violation.getKey() == promise);
  }
}
