package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.protocol.report.EvictionReason;

/** Why an attempt ends. */
public enum TerminationReason {
  FINISHED(Penalty.NONE),
  ENDED_EARLY(Penalty.NONE),
  FAILED(Penalty.NONE),
  WINDOW_CLOSED(Penalty.NONE),
  OWNER_RETURNED(Penalty.NONE),
  FORBIDDEN_PROCESS(Penalty.NONE),
  OWNER_BUSY(Penalty.NONE),
  ON_BATTERY(Penalty.NONE),
  HOST_SLEEPING(Penalty.NONE),
  SENSOR_FAILED(Penalty.NONE),
  HOST_FAULTY(Penalty.NONE),
  HOSTS_RESERVED(Penalty.NONE),
  LIMIT_REACHED(Penalty.NONE),
  QUEUE_CLOSED(Penalty.NONE),
  SUSPENDED(Penalty.NONE),
  STOPPED(Penalty.NONE),
  CANCELLED(Penalty.NONE),
  POD_DELETED(Penalty.NONE),
  CANNOT_CHECKPOINT(Penalty.NONE),
  INPUT_CHANGED(Penalty.NONE),
  LICENSE_DENIED(Penalty.DELAY),

  PODS_REFUSED(Penalty.DELAY),
  HOST_LOST(Penalty.COUNTED),
  HOST_UNFIT(Penalty.COUNTED),
  // The job itself may be what uses up the memory or the disk.
  LOW_MEMORY(Penalty.COUNTED),
  LOW_DISK(Penalty.COUNTED),
  OUT_OF_MEMORY(Penalty.COUNTED),
  AGENT_RESTARTED(Penalty.COUNTED),
  SETUP_FAILED(Penalty.COUNTED),
  START_TIMED_OUT(Penalty.COUNTED),
  INTERRUPTED(Penalty.COUNTED);

  private final Penalty penalty;

  TerminationReason(Penalty penalty) {
    this.penalty = penalty;
  }

  public Penalty penalty() {
    return penalty;
  }

  /** Returns whether the gang is still whole when it stops, and so can take a last checkpoint. */
  public boolean allowsLastCheckpoint() {
    return switch (this) {
      case WINDOW_CLOSED, HOSTS_RESERVED, LIMIT_REACHED, QUEUE_CLOSED -> true;
      case SUSPENDED, STOPPED, POD_DELETED -> true;
      case OWNER_BUSY, LOW_DISK, ON_BATTERY, HOST_SLEEPING -> true;
      default -> false;
    };
  }

  /** Returns whether a job backs off if one short attempt after another ends like this. */
  public boolean backsOffWhenRepeated() {
    return switch (this) {
      case OWNER_BUSY, ON_BATTERY, HOST_SLEEPING, SENSOR_FAILED -> true;
      case HOST_FAULTY, LOW_MEMORY, LOW_DISK, OUT_OF_MEMORY -> true;
      default -> false;
    };
  }

  public static TerminationReason of(EvictionReason eviction) {
    return switch (eviction) {
      case OWNER_RETURNED -> OWNER_RETURNED;
      case FORBIDDEN_PROCESS -> FORBIDDEN_PROCESS;
      case LOW_MEMORY -> LOW_MEMORY;
      case SENSOR_FAILED -> SENSOR_FAILED;
      case OWNER_BUSY -> OWNER_BUSY;
      case LOW_DISK -> LOW_DISK;
      case ON_BATTERY -> ON_BATTERY;
      case HOST_SLEEPING -> HOST_SLEEPING;
      case OUT_OF_MEMORY -> OUT_OF_MEMORY;
      case HOST_UNFIT -> HOST_UNFIT;
      case WINDOW_CLOSED -> WINDOW_CLOSED;
      case AGENT_RESTARTED -> AGENT_RESTARTED;
      case SETUP_FAILED -> HOST_FAULTY;
    };
  }

  /** What an attempt that ends for this reason costs its job. */
  public enum Penalty {
    NONE,
    /** The job backs off. */
    DELAY,
    /** Unless the attempt saved work, the job backs off and comes closer to suspension. */
    COUNTED
  }
}
