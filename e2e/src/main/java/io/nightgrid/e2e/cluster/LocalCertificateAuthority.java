package io.nightgrid.e2e.cluster;

import java.math.BigInteger;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.CertIOException;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The local cluster's certificate authority. */
final class LocalCertificateAuthority {
  private static final X500Name NAME = new X500Name("CN=nightgrid-local");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path folder;
  private final String address;
  private final KeyPair keys = PemWriter.newKeys();
  private final CertificateFiles root;

  LocalCertificateAuthority(Path folder, String address) {
    this.folder = folder;
    this.address = address;
    this.root = sign("ca", NAME, keys);
  }

  CertificateFiles root() {
    return root;
  }

  /** Issues a certificate that is good for a client, and for a server at the cluster's address. */
  CertificateFiles issue(String name, String subject) {
    return sign(name, new X500Name(subject), PemWriter.newKeys());
  }

  private CertificateFiles sign(String name, X500Name subject, KeyPair subjectKeys) {
    Instant now = Instant.now();
    try {
      var certificate =
          new JcaX509v3CertificateBuilder(
                  NAME,
                  new BigInteger(63, RANDOM),
                  Date.from(now.minus(Duration.ofDays(1))),
                  Date.from(now.plus(Duration.ofDays(365))),
                  subject,
                  subjectKeys.getPublic())
              .addExtension(
                  Extension.basicConstraints, true, new BasicConstraints(subject.equals(NAME)))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(new GeneralName(GeneralName.iPAddress, address)))
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
      return new CertificateFiles(
          PemWriter.write(folder.resolve(name + ".crt"), certificate),
          PemWriter.write(folder.resolve(name + ".key"), subjectKeys));
    } catch (CertIOException | OperatorCreationException e) {
      throw new IllegalStateException("Could not issue a certificate for " + subject, e);
    }
  }
}
