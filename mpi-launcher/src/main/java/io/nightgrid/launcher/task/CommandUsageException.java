package io.nightgrid.launcher.task;

/** A command such as {@code srun} was called wrongly. The message goes to its standard error. */
public final class CommandUsageException extends Exception {
  public CommandUsageException(String message) {
    super(message);
  }
}
