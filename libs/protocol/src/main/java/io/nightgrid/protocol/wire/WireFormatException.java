package io.nightgrid.protocol.wire;

/** A message or stored file can't be read. The text says why, in words fit for a user. */
public final class WireFormatException extends Exception {
  public WireFormatException(String message) {
    super(message);
  }

  public WireFormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
