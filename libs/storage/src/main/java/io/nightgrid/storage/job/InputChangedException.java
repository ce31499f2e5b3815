package io.nightgrid.storage.job;

/** An input is not as it was submitted. The message names the file, and how to accept it. */
public final class InputChangedException extends JobSetupException {
  public InputChangedException(String message) {
    super(message);
  }
}
