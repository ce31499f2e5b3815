package io.nightgrid.e2e.soak;

import java.util.Set;

/**
 * One fault, aimed but not yet struck.
 *
 * @param targets the machines and shared parts that must be sound for it, and that it keeps to
 *     itself
 */
record InjectableFault(String description, Set<?> targets, Runnable inject, Runnable repair) {
  /** A blow whose damage Nightgrid, or what supervises its processes, has to mend. */
  InjectableFault(String what, Set<?> parts, Runnable strike) {
    this(what, parts, strike, () -> {});
  }

  /** What all machines share. */
  enum SharedComponent {
    API,
    OPERATOR,
    STORE
  }
}
