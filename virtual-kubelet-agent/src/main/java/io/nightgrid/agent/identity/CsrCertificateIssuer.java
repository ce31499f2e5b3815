package io.nightgrid.agent.identity;

import static io.nightgrid.protocol.enrollment.EnrollmentScope.CERTIFICATE_LIFETIME;
import static io.nightgrid.protocol.enrollment.EnrollmentScope.CLIENT_SIGNER;
import static io.nightgrid.protocol.enrollment.EnrollmentScope.SERVING_SIGNER;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.pki.CertificateIssuer;
import io.nightgrid.agent.pki.CertificateSubject;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Base64;

/** Asks for certificates through the API, from the signers that kubelets use. */
record CsrCertificateIssuer(KubernetesClient client) implements CertificateIssuer {
  @Override
  public String submit(CertificateSubject subject, String request) throws IOException {
    CertificateSigningRequest object =
        new CertificateSigningRequestBuilder()
            .withNewMetadata()
            .withGenerateName(subject.node() + (subject.isServing() ? "-serving-" : "-client-"))
            .endMetadata()
            .withNewSpec()
            .withRequest(Base64.getEncoder().encodeToString(request.getBytes(US_ASCII)))
            .withSignerName(subject.isServing() ? SERVING_SIGNER : CLIENT_SIGNER)
            .withUsages("digital signature", subject.isServing() ? "server auth" : "client auth")
            .withExpirationSeconds((int) CERTIFICATE_LIFETIME.toSeconds())
            .endSpec()
            .build();
    try {
      return client.resource(object).create().getMetadata().getName();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
        throw new IOException(
            "The cluster doesn't accept this host. If the join file has expired or was revoked, replace it and restart the agent.");
      }
      throw e;
    }
  }

  @Override
  public RequestStatus statusOf(String name) {
    var object = client.resources(CertificateSigningRequest.class).withName(name).get();
    if (object == null) {
      return new Refused("the request was deleted before it was granted.");
    }
    var status = object.getStatus();
    if (status == null) {
      return new Pending();
    }
    if (status.getCertificate() != null) {
      return new Issued(new String(Base64.getDecoder().decode(status.getCertificate()), US_ASCII));
    }
    for (var condition : status.getConditions()) {
      if (condition.getType().matches("Denied|Failed")) {
        return new Refused(condition.getType() + ". " + condition.getMessage());
      }
    }
    return new Pending();
  }
}
