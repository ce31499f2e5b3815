package io.nightgrid.agent.pki;

import java.io.IOException;

/** The cluster, as the place where certificates are asked for. */
public interface CertificateIssuer {
  /** Files a PEM request, and returns the name under which to ask after it. */
  String submit(CertificateSubject subject, String request) throws IOException;

  RequestStatus statusOf(String name) throws IOException;

  /** What has become of a request. */
  sealed interface RequestStatus {}

  /** Nobody has decided yet, or the certificate isn't signed yet. */
  record Pending() implements RequestStatus {}

  /** The certificate, as PEM. */
  record Issued(String certificate) implements RequestStatus {}

  /** The request will never be granted. */
  record Refused(String reason) implements RequestStatus {}
}
