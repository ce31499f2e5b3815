package io.nightgrid.scheduler.lifecycle.state;

/** A job's {@code status.phase}. */
public enum JobPhase {
  PENDING,
  STARTING,
  RUNNING,
  CHECKPOINTING,
  SUSPENDED,
  SUCCEEDED,
  FAILED,
  STOPPED,
  CANCELLED;

  /** Returns whether an attempt holds hosts. */
  public boolean active() {
    return this == STARTING || this == RUNNING || this == CHECKPOINTING;
  }

  /** Returns whether the job has ended. Only a retry leaves such a phase. */
  public boolean finished() {
    return this == SUCCEEDED || this == FAILED || this == STOPPED || this == CANCELLED;
  }
}
