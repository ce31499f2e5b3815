package io.nightgrid.agent.kubeletapi;

/** A request that gets an error for an answer. The message is for whoever ran kubectl. */
final class HttpStatusException extends Exception {
  private final int status;

  HttpStatusException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  int status() {
    return status;
  }
}
