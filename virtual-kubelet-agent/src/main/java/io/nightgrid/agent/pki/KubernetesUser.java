package io.nightgrid.agent.pki;

import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** An authenticated user, in the terms of a SubjectAccessReview. */
public record KubernetesUser(String user, List<String> groups, Map<String, List<String>> extra) {

  /** Reads a certificate as Kubernetes does: CN is the user, and each O a group. */
  public static KubernetesUser of(X509Certificate certificate) {
    X500Name name = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    return new KubernetesUser(
        values(name, BCStyle.CN).reduce("", (earlier, last) -> last),
        Stream.concat(values(name, BCStyle.O), Stream.of("system:authenticated")).toList(),
        Map.of());
  }

  private static Stream<String> values(X500Name name, ASN1ObjectIdentifier type) {
    return Arrays.stream(name.getRDNs())
        .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
        .filter(part -> part.getType().equals(type))
        .map(part -> part.getValue().toString());
  }
}
