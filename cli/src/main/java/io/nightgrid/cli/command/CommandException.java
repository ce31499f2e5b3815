package io.nightgrid.cli.command;

import org.jspecify.annotations.Nullable;

/** Ends a verb with one message on standard error. It names the object, cause and remedy. */
public final class CommandException extends RuntimeException {
  private final ExitCode exitCode;

  public CommandException(ExitCode exitCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exitCode = exitCode;
  }

  public static CommandException usage(String message) {
    return usage(message, null);
  }

  public static CommandException usage(String message, @Nullable Throwable cause) {
    return new CommandException(ExitCode.USAGE, message, cause);
  }

  public static CommandException refused(String message) {
    return refused(message, null);
  }

  /** Passes on a library's message, which is already written for the user. */
  public static CommandException refused(Exception cause) {
    return refused(String.valueOf(cause.getMessage()), cause);
  }

  public static CommandException refused(String message, @Nullable Throwable cause) {
    return new CommandException(ExitCode.REFUSED, message, cause);
  }

  public static CommandException unavailable(String message) {
    return unavailable(message, null);
  }

  public static CommandException unavailable(String message, @Nullable Throwable cause) {
    return new CommandException(ExitCode.UNAVAILABLE, message, cause);
  }

  public ExitCode exitCode() {
    return exitCode;
  }
}
