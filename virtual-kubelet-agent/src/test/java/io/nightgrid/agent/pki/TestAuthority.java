package io.nightgrid.agent.pki;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;

/** Stands in for a cluster that signs whatever it is asked, for a hundred days. */
public final class TestAuthority implements CertificateIssuer {
  private static final X500Name NAME = new X500Name("CN=authority");

  final List<String> requests = new ArrayList<>();
  Instant now = Instant.now().minusSeconds(60);
  RequestStatus instead;

  private final KeyPair keys;

  public TestAuthority() throws Exception {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    keys = generator.generateKeyPair();
  }

  public String pem() throws IOException {
    return sign(
        draft(NAME, SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded()))
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
  }

  public TlsCredential issue(CertificateSubject subject) throws Exception {
    var key = new UncertifiedKeyPair(subject);
    return key.withCertificate(
        ((Issued) statusOf(submit(subject, key.signingRequest()))).certificate());
  }

  @Override
  public String submit(CertificateSubject subject, String request) {
    requests.add(request);
    return Integer.toString(requests.size() - 1);
  }

  @Override
  public RequestStatus statusOf(String name) throws IOException {
    if (instead != null) {
      return instead;
    }
    var request =
        new PKCS10CertificationRequest(
            PemCodec.first(PemCodec.REQUEST, requests.get(Integer.parseInt(name))));
    var certificate = draft(request.getSubject(), request.getSubjectPublicKeyInfo());
    if (request.getRequestedExtensions() != null) {
      certificate.addExtension(
          request.getRequestedExtensions().getExtension(Extension.subjectAlternativeName));
    }
    return new Issued(sign(certificate));
  }

  private X509v3CertificateBuilder draft(X500Name subject, SubjectPublicKeyInfo key) {
    return new X509v3CertificateBuilder(
        NAME,
        BigInteger.valueOf(requests.size()),
        Date.from(now),
        Date.from(now.plus(Duration.ofDays(100))),
        subject,
        key);
  }

  private String sign(X509v3CertificateBuilder draft) throws IOException {
    try {
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      return PemCodec.write(PemCodec.CERTIFICATE, draft.build(signer).getEncoded());
    } catch (OperatorCreationException e) {
      throw new IOException(e);
    }
  }
}
