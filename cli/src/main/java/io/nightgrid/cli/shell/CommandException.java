package io.nightgrid.cli.shell;

import org.jspecify.annotations.Nullable;

/** Ends a verb with one message on standard error. It names the object, cause and remedy. */
public final class CommandException extends RuntimeException {
  private final Exit exit;

  public CommandException(Exit exit, String message) {
    this(exit, message, null);
  }

  public CommandException(Exit exit, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exit = exit;
  }

  public Exit exit() {
    return exit;
  }
}
