package io.nightgrid.scheduler.model.plan;

/** Where a desktop stands. The first state that applies is its state. */
public enum DesktopState {
  /** An administrator has cordoned or drained it during this span of its window. */
  CORDONED,
  /** Its heartbeat has stopped. */
  LOST,
  /** An administrator keeps it out of use. */
  HELD,
  /** Its agent says no, as when the owner is at work. */
  UNAVAILABLE,
  /** It is fit, and outside any window. */
  CLOSED,
  /** It is open and has a job. */
  BUSY,
  /** It is open and has no job. */
  IDLE,
  /** It could be open, but the pool is full. */
  SPARE;

  /** Returns whether the desktop could be lent, if the window and the pool's size allowed. */
  public boolean fit() {
    return this != CORDONED && this != LOST && this != HELD && this != UNAVAILABLE;
  }

  /** Returns whether the desktop is uncordoned. */
  public boolean open() {
    return this == BUSY || this == IDLE;
  }
}
