package io.nightgrid.agent.identity;

import java.io.IOException;

/** The cluster, as the place where certificates are asked for. */
public interface Issuer {
  /** Files a PEM request, and returns the name under which to ask after it. */
  String submit(Subject subject, String request) throws IOException;

  Answer answerTo(String name) throws IOException;

  /** What has become of a request. */
  sealed interface Answer {}

  /** Nobody has decided yet, or the certificate isn't signed yet. */
  record Pending() implements Answer {}

  /** The certificate, as PEM. */
  record Issued(String certificate) implements Answer {}

  /** The request will never be granted. */
  record Refused(String reason) implements Answer {}
}
