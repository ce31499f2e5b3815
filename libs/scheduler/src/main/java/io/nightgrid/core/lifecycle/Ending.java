package io.nightgrid.core.lifecycle;

import io.nightgrid.protocol.report.EvictionReason;

/** Why an attempt ends. */
public enum Ending {
  FINISHED(Cost.NONE),
  ENDED_EARLY(Cost.NONE),
  FAILED(Cost.NONE),
  WINDOW_CLOSED(Cost.NONE),
  OWNER_RETURNED(Cost.NONE),
  HOSTS_RESERVED(Cost.NONE),
  LIMIT_REACHED(Cost.NONE),
  QUEUE_CLOSED(Cost.NONE),
  SUSPENDED(Cost.NONE),
  STOPPED(Cost.NONE),
  CANCELLED(Cost.NONE),
  POD_DELETED(Cost.NONE),
  CANNOT_CHECKPOINT(Cost.NONE),
  INPUT_CHANGED(Cost.NONE),
  LICENSE_DENIED(Cost.DELAY),

  PODS_REFUSED(Cost.DELAY),
  HOST_LOST(Cost.STRIKE),
  HOST_UNFIT(Cost.STRIKE),
  AGENT_RESTARTED(Cost.STRIKE),
  SETUP_FAILED(Cost.STRIKE),
  START_TIMED_OUT(Cost.STRIKE),
  INTERRUPTED(Cost.STRIKE);

  private final Cost cost;

  Ending(Cost cost) {
    this.cost = cost;
  }

  Cost cost() {
    return cost;
  }

  /** Returns whether the gang is still whole when it stops, and so can take a last checkpoint. */
  boolean orderly() {
    return switch (this) {
      case WINDOW_CLOSED, HOSTS_RESERVED, LIMIT_REACHED, QUEUE_CLOSED -> true;
      case SUSPENDED, STOPPED, POD_DELETED -> true;
      default -> false;
    };
  }

  static Ending of(EvictionReason eviction) {
    return switch (eviction) {
      case OWNER_RETURNED -> OWNER_RETURNED;
      case HOST_UNFIT -> HOST_UNFIT;
      case WINDOW_CLOSED -> WINDOW_CLOSED;
      case AGENT_RESTARTED -> AGENT_RESTARTED;
      case SETUP_FAILED -> SETUP_FAILED;
    };
  }

  /** What an attempt costs its job. */
  enum Cost {
    NONE,
    /** The job backs off. */
    DELAY,
    /** If it committed nothing, the job backs off and comes closer to its suspension. */
    STRIKE
  }
}
