package io.nightgrid.launcher.checkpoint;

/** A checkpoint's files are missing or are not what its manifest says. */
public final class DamagedException extends Exception {
  public DamagedException(String message) {
    super(message);
  }
}
