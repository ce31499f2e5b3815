package io.nightgrid.agent.endpoint;

/** A request that gets an error for an answer. The message is for whoever ran kubectl. */
final class Rejection extends Exception {
  private final int status;

  Rejection(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  int status() {
    return status;
  }
}
