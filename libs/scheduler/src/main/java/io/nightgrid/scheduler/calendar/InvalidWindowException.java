package io.nightgrid.scheduler.calendar;

/** A window's spec can't be used. The message names the field, the cause and the remedy. */
public final class InvalidWindowException extends Exception {
  InvalidWindowException(String field, String problem) {
    super("spec.%s %s".formatted(field, problem));
  }
}
