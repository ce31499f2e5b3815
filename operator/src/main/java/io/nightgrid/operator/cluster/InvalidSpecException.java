package io.nightgrid.operator.cluster;

/** A spec has passed the schema and still can't be used. The message names field and remedy. */
public final class InvalidSpecException extends Exception {
  InvalidSpecException(String message, Throwable cause) {
    super(message, cause);
  }
}
