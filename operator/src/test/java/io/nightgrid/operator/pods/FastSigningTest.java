package io.nightgrid.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import org.junit.jupiter.api.Test;

class FastSigningTest {
  @Test
  void signaturesAreThoseOfTheJdkWhichAgentsVerifyWith() throws GeneralSecurityException {
    PrivateKey key = OrderSigningKeys.generate().getPrivate();
    FastSigning.install();
    Signature fast = Signature.getInstance("Ed25519");

    assertThat(sign(fast, key)).isEqualTo(sign(Signature.getInstance("Ed25519", "SunEC"), key));
    assertThat(fast.getProvider()).isInstanceOf(FastSigning.class);
  }

  private static byte[] sign(Signature signer, PrivateKey key) throws GeneralSecurityException {
    signer.initSign(key);
    signer.update(new byte[] {1, 2, 3});
    return signer.sign();
  }
}
