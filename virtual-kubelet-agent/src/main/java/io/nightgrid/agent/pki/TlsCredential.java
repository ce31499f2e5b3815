package io.nightgrid.agent.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** A private key and its certificate, with any intermediate certificates after it. */
public record TlsCredential(PrivateKey key, List<X509Certificate> chain) {
  private static final char[] NO_PASSWORD = {};
  private static final int IP_ADDRESS = 7;

  public TlsCredential {
    chain = List.copyOf(chain);
  }

  /** Returns the certificates of a PEM text: at least one. */
  public static List<X509Certificate> certificates(String pem) throws GeneralSecurityException {
    var in = new ByteArrayInputStream(pem.getBytes(US_ASCII));
    var found = CertificateFactory.getInstance("X.509").generateCertificates(in);
    if (found.isEmpty()) {
      throw new GeneralSecurityException("it holds no certificate");
    }
    return found.stream().map(X509Certificate.class::cast).toList();
  }

  /** Returns trust in the authorities of a PEM text, and in none that Java knows by itself. */
  public static TrustManager[] trustManagers(String pem)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (X509Certificate authority : certificates(pem)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  static TlsCredential parse(String pem) throws GeneralSecurityException, IOException {
    List<X509Certificate> chain = certificates(PemCodec.only(PemCodec.CERTIFICATE, pem));
    PrivateKey key =
        KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(PemCodec.first(PemCodec.PRIVATE_KEY, pem)));
    return new TlsCredential(key, chain);
  }

  String pem() throws GeneralSecurityException {
    var text = new StringBuilder();
    for (X509Certificate certificate : chain) {
      text.append(PemCodec.write(PemCodec.CERTIFICATE, certificate.getEncoded()));
    }
    return text + PemCodec.write(PemCodec.PRIVATE_KEY, key.getEncoded());
  }

  public Instant expires() {
    return chain.get(0).getNotAfter().toInstant();
  }

  /**
   * Returns a moment at 70% to 90% of the certificate's life. The serial number picks it, so
   * desktops enrolled together renew apart, and a restart doesn't change the moment.
   */
  Instant renewAt() {
    Instant issued = chain.get(0).getNotBefore().toInstant();
    int permille = 700 + Math.floorMod(chain.get(0).getSerialNumber().intValue(), 200);
    return issued.plus(Duration.between(issued, expires()).dividedBy(1000).multipliedBy(permille));
  }

  /** Says whether the certificate names all that the subject does. */
  boolean isFor(CertificateSubject subject) throws GeneralSecurityException {
    X509Certificate own = chain.get(0);
    Collection<List<?>> names = own.getSubjectAlternativeNames();
    return KubernetesUser.of(own).user().equals(subject.user())
        && (subject.address() == null
            || (names != null
                && names.contains(List.of(IP_ADDRESS, subject.address().getHostAddress()))));
  }

  public KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
    // The store never leaves memory, and PKCS #12 would spend time stretching its password.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("own", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  @Override
  public String toString() {
    return "Credential[until " + expires() + "]";
  }
}
