package io.nightgrid.core.model;

/** Why a job waits. */
public enum WaitReason {
  SOLVER_MISSING,
  NOT_GRANTED,
  BACKING_OFF,
  NO_SUITABLE_HOSTS,
  DEDICATED_BUSY,
  WINDOW_CLOSED,
  WINDOW_CLOSING,
  NOT_ENOUGH_IDLE_HOSTS,
  DESKTOPS_OPENING
}
