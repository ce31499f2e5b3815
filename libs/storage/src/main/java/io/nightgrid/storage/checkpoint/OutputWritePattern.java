package io.nightgrid.storage.checkpoint;

/**
 * How the running solver has been seen to write an output from one checkpoint to the next. This
 * distinguishes a log that a resume has truncated from a file that the solver always overwrites.
 */
public enum OutputWritePattern {
  /** Each version has continued the one before, as a log's or a trajectory's does. */
  APPENDED,
  /** It has changed as it grew, like a file whose header counts its frames. */
  UPDATED,
  /** It has changed without growing, like a status or a restart file. */
  REPLACED;

  /** Returns the pattern once a version has been seen that doesn't continue the one before. */
  public OutputWritePattern afterRewrite(long oldSize, long newSize) {
    return this == REPLACED || newSize <= oldSize ? REPLACED : UPDATED;
  }

  /** Says whether the first such version after a resume lacks some of the work before. */
  public boolean losesWorkAtRewrite(long oldSize, long newSize) {
    return this == APPENDED || (this == UPDATED && newSize < oldSize);
  }
}
