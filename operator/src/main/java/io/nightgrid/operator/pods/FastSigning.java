package io.nightgrid.operator.pods;

import java.security.Provider;
import java.security.Security;
import org.bouncycastle.jcajce.provider.asymmetric.edec.SignatureSpi;

/**
 * Has Bouncy Castle make Ed25519 signatures, and nothing else. They are the same as the JDK's, byte
 * for byte, and take far less time, which tells when a window opens for 1,500 pods.
 */
final class FastSigning extends Provider {
  private FastSigning() {
    super("Nightgrid", "1", "Ed25519 signatures by Bouncy Castle");
    putService(
        new Service(
            this, "Signature", "Ed25519", SignatureSpi.Ed25519.class.getName(), null, null));
  }

  /** Takes effect for the whole process. It may be called again. */
  static void install() {
    Security.insertProviderAt(new FastSigning(), 1);
  }
}
