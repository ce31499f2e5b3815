package io.nightgrid.launcher;

/**
 * The job or its solver is set up wrongly, so another attempt would end the same way. The message
 * names the object, the cause and the remedy.
 */
public sealed class JobException extends Exception permits InputChangedException {
  public JobException(String message) {
    super(message);
  }

  public JobException(String message, Throwable cause) {
    super(message, cause);
  }
}
