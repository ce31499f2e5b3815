package io.nightgrid.operator.controller.enrollment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestSpec;
import io.nightgrid.common.Sha256;
import io.nightgrid.operator.controller.enrollment.NodeCertificateRequest.Claim;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.jspecify.annotations.Nullable;

/**
 * Reads signing requests. The signer has a parser of its own, so anything that two parsers could
 * read differently, such as a second block or a second name, makes a request unreadable.
 */
final class NodeCsrParser {
  private static final Pattern ONE_BLOCK =
      Pattern.compile(
          "-----BEGIN CERTIFICATE REQUEST-----\n([A-Za-z0-9+/=\n]+)-----END CERTIFICATE REQUEST-----\n?");
  private static final Pattern NODE_USER =
      Pattern.compile(NodeCertificateRequest.NODE_PREFIX + "([a-z0-9][a-z0-9.-]{0,252})");

  private NodeCsrParser() {}

  /** Returns nothing unless a node or a join file asks one of the kubelet signers. */
  static Optional<NodeCertificateRequest> parse(CertificateSigningRequestSpec spec) {
    boolean serving = EnrollmentScope.SERVING_SIGNER.equals(spec.getSignerName());
    boolean joining = spec.getGroups().contains(EnrollmentScope.GROUP);
    boolean node =
        spec.getGroups().contains("system:nodes")
            && NODE_USER.matcher(spec.getUsername()).matches();
    if (!(joining || node)
        || !(serving || EnrollmentScope.CLIENT_SIGNER.equals(spec.getSignerName()))) {
      return Optional.empty();
    }
    Integer seconds = spec.getExpirationSeconds();
    return Optional.of(
        new NodeCertificateRequest(
            spec.getUsername(),
            joining,
            serving,
            Set.copyOf(spec.getUsages()),
            seconds == null ? null : Duration.ofSeconds(seconds),
            claim(spec.getRequest())));
  }

  private static @Nullable Claim claim(String base64) {
    try {
      Matcher block = ONE_BLOCK.matcher(new String(Base64.getDecoder().decode(base64), US_ASCII));
      require(block.matches());
      var request =
          new PKCS10CertificationRequest(
              Base64.getDecoder().decode(block.group(1).replace("\n", "")));
      String key =
          HexFormat.of().formatHex(Sha256.of(request.getSubjectPublicKeyInfo().getEncoded()));
      return new Claim(node(request.getSubject()), addresses(request.getAttributes()), key);
    } catch (IOException | IllegalArgumentException | IllegalStateException unreadable) {
      return null;
    }
  }

  private static String node(X500Name subject) {
    require(
        subject.getRDNs().length == 2 && singleValue(subject, BCStyle.O).equals("system:nodes"));
    Matcher user = NODE_USER.matcher(singleValue(subject, BCStyle.CN));
    require(user.matches());
    return user.group(1);
  }

  private static String singleValue(X500Name subject, ASN1ObjectIdentifier type) {
    RDN[] parts = subject.getRDNs(type);
    require(parts.length == 1 && !parts[0].isMultiValued());
    return parts[0].getFirst().getValue().toString();
  }

  private static List<InetAddress> addresses(Attribute[] attributes) throws IOException {
    if (attributes.length == 0) {
      return List.of();
    }
    ASN1Encodable[] values = attributes[0].getAttributeValues();
    require(attributes.length == 1 && values.length == 1);
    require(attributes[0].getAttrType().equals(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest));
    Extensions extensions = Extensions.getInstance(values[0]);
    require(
        Arrays.asList(extensions.getExtensionOIDs())
            .equals(List.of(Extension.subjectAlternativeName)));
    var addresses = new ArrayList<InetAddress>();
    for (GeneralName name :
        GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName).getNames()) {
      require(name.getTagNo() == GeneralName.iPAddress);
      addresses.add(
          InetAddress.getByAddress(ASN1OctetString.getInstance(name.getName()).getOctets()));
    }
    return addresses;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("The request says more or less than a node's does.");
    }
  }
}
