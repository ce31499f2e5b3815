package io.nightgrid.operator.mapping;

/** A spec has passed the schema and still can't be used. The message names field and remedy. */
public final class InvalidSpecException extends Exception {
  InvalidSpecException(String message, Throwable cause) {
    super(message, cause);
  }
}
