package io.nightgrid.agent.pki;

import java.io.IOException;

/** Takes certificate signing requests, and reports their status. */
public interface CertificateIssuer {
  /** Submits a PEM request, and returns the name by which to poll its status. */
  String submit(CertificateSubject subject, String request) throws IOException;

  RequestStatus statusOf(String name) throws IOException;

  /** The status of a submitted request. */
  sealed interface RequestStatus {}

  /** Nobody has decided yet, or the certificate isn't signed yet. */
  record Pending() implements RequestStatus {}

  /** The certificate, as PEM. */
  record Issued(String certificate) implements RequestStatus {}

  /** The request will never be granted. */
  record Refused(String reason) implements RequestStatus {}
}
