package io.nightgrid.core.lifecycle;

/** Where a job is in its life. */
public enum Phase {
  PENDING,
  STARTING,
  RUNNING,
  CHECKPOINTING,
  SUSPENDED,
  SUCCEEDED,
  FAILED;

  /** Returns whether an attempt holds hosts. */
  public boolean active() {
    return this == STARTING || this == RUNNING || this == CHECKPOINTING;
  }

  public boolean finished() {
    return this == SUCCEEDED || this == FAILED;
  }
}
