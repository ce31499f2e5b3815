package io.nightgrid.scheduler.model.plan;

/** A desktop's state in a plan. The first constant that applies is the state. */
public enum DesktopState {
  /** An administrator has cordoned or drained the desktop during this span of its window. */
  CORDONED,
  /** The desktop's heartbeat has stopped. */
  LOST,
  /** An administrator has put the hold label on the desktop. */
  HELD,
  /** The agent reports that the desktop can't be used, as when the owner is at work. */
  UNAVAILABLE,
  /** Fit, but outside any window. */
  CLOSED,
  /** Open, with a job. */
  BUSY,
  /** Open, with no job. */
  IDLE,
  /** Fit and inside its window, but the pool is full. */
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
