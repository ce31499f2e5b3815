package io.nightgrid.launcher.rundirectory;

/** A checkpoint's files are missing or are not what its manifest says. */
public final class DamagedCheckpointException extends Exception {
  public DamagedCheckpointException(String message) {
    super(message);
  }
}
