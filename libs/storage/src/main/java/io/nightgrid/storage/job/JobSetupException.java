package io.nightgrid.storage.job;

/**
 * The job or its solver is set up wrongly, so another attempt would end the same way. The message
 * names the object, the cause and the remedy.
 */
public sealed class JobSetupException extends Exception permits InputChangedException {
  public JobSetupException(String message) {
    super(message);
  }

  public JobSetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
