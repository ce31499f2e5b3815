package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.process.Disk;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The local cluster's certificate authority. */
final class Authority {
  private static final X500Name NAME = new X500Name("CN=nightgrid-local");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path folder;
  private final KeyPair keys = newKeys();
  private final Identity own;

  Authority(Path folder) {
    this.folder = folder;
    this.own = sign("ca", NAME, keys);
  }

  Identity own() {
    return own;
  }

  /** Issues a certificate that is good for a client, and for a server on 127.0.0.1. */
  Identity issue(String name, String subject) {
    return sign(name, new X500Name(subject), newKeys());
  }

  private Identity sign(String name, X500Name subject, KeyPair subjectKeys) {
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
                  new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
      return new Identity(
          writePem(name + ".crt", certificate),
          writePem(name + ".key", new JcaPKCS8Generator(subjectKeys.getPrivate(), null)));
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException("Could not issue a certificate for " + subject, e);
    }
  }

  private Path writePem(String name, Object content) throws IOException {
    var text = new StringWriter();
    try (var pem = new JcaPEMWriter(text)) {
      pem.writeObject(content);
    }
    return Disk.write(folder.resolve(name), text.toString());
  }

  private static KeyPair newKeys() {
    try {
      var generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no P-256.", e);
    }
  }

  /** A certificate and its key, as PEM files. */
  record Identity(Path certificate, Path key) {}
}
