package io.nightgrid.agent.kubeletapi;

/** Ends a request with an HTTP error status. The message is for whoever ran kubectl. */
final class HttpStatusException extends Exception {
  final int status;

  HttpStatusException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
