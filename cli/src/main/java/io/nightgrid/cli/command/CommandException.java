package io.nightgrid.cli.command;

import org.jspecify.annotations.Nullable;

/** Ends a verb with one message on standard error. It names the object, cause and remedy. */
public final class CommandException extends RuntimeException {
  private final ExitCode exitCode;

  public CommandException(ExitCode exit, String message) {
    this(exit, message, null);
  }

  public CommandException(ExitCode exit, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exitCode = exit;
  }

  public ExitCode exitCode() {
    return exitCode;
  }
}
