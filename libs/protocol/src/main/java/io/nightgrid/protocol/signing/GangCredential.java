package io.nightgrid.protocol.signing;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The secret of one attempt: a self-signed certificate and its key, both as DER in Base64. Every
 * member presents it and trusts nothing else.
 *
 * @param privateKey null in a signed order, which anyone who may view pods can read
 */
public record GangCredential(String certificate, @Nullable String privateKey) {
  private static final char[] NO_PASSWORD = {};

  public GangCredential withoutKey() {
    return new GangCredential(certificate, null);
  }

  /** Returns a context for either end. A server must also ask for the client's certificate. */
  public SSLContext tls() throws GeneralSecurityException, IOException {
    Base64.Decoder base64 = Base64.getDecoder();
    var der = new ByteArrayInputStream(base64.decode(certificate));
    Certificate own = CertificateFactory.getInstance("X.509").generateCertificate(der);
    var pkcs8 = new PKCS8EncodedKeySpec(base64.decode(requireNonNull(privateKey)));
    PrivateKey key = KeyFactory.getInstance("Ed25519").generatePrivate(pkcs8);

    // The store never leaves memory, and PKCS #12 would spend time stretching its password.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("gang", key, NO_PASSWORD, new Certificate[] {own});
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, NO_PASSWORD);
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);

    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  @Override
  public String toString() {
    return "GangCredential[hidden]";
  }
}
