package io.nightgrid.wire;

/** A message or stored file can't be read. The text says why, in words fit for a user. */
public final class FormatException extends Exception {
  public FormatException(String message) {
    super(message);
  }

  public FormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
