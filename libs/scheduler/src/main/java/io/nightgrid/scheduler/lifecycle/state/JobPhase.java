package io.nightgrid.scheduler.lifecycle.state;

/** Where a job is in its life. */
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

  /** Returns whether the job has ended. Only a retry takes it further. */
  public boolean finished() {
    return this == SUCCEEDED || this == FAILED || this == STOPPED || this == CANCELLED;
  }
}
