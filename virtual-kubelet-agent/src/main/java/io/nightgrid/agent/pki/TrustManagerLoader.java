package io.nightgrid.agent.pki;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Makes TLS trust managers from the cluster's certificate authority. */
public final class TrustManagerLoader {
  private TrustManagerLoader() {}

  /** Returns trust in the authorities of a PEM text, and in none that Java knows by itself. */
  public static TrustManager[] fromPem(String pem) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (X509Certificate authority : TlsCredential.certificates(pem)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }
}
