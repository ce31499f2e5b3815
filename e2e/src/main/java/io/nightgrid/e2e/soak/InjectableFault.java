package io.nightgrid.e2e.soak;

import java.util.Set;

/**
 * One fault with its target chosen, ready to be injected.
 *
 * @param targets the hosts and shared components that must be healthy first, and that no other
 *     fault may hit meanwhile
 */
record InjectableFault(String description, Set<?> targets, Runnable inject, Runnable repair) {
  /** A fault that Nightgrid, or the supervisor of its processes, has to repair. */
  InjectableFault(String description, Set<?> targets, Runnable inject) {
    this(description, targets, inject, () -> {});
  }

  /** The components that all hosts depend on. */
  enum SharedComponent {
    API,
    OPERATOR,
    STORE,
    /** The share's mount point, which can't be changed while its server hangs. */
    MOUNT,
    CPU,
    BRIDGE,
    SLURM_NODES
  }
}
