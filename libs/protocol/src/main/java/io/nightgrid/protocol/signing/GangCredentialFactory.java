package io.nightgrid.protocol.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.edec.EdECObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.bc.BcX509v3CertificateBuilder;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcEdECContentSignerBuilder;

/** Makes gang credentials. Callers need Bouncy Castle on their class path. */
public final class GangCredentialFactory {
  private static final X500Name NAME = new X500Name("CN=nightgrid-gang");
  private static final AlgorithmIdentifier ED25519 =
      new AlgorithmIdentifier(EdECObjectIdentifiers.id_Ed25519);
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  private GangCredentialFactory() {}

  /**
   * Derives the credential of one attempt from the order-signing key. The same arguments give the
   * same credential, so an operator that takes over half way through a start needs no stored state.
   */
  public static GangCredential derive(PrivateKey signingKey, String jobUid, int attempt) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(signingKey.getEncoded(), mac.getAlgorithm()));
      byte[] seed = mac.doFinal(("gang/" + jobUid + "/" + attempt).getBytes(UTF_8));
      var key = new Ed25519PrivateKeyParameters(seed);
      Date from = Date.from(Instant.EPOCH);
      Date until = Date.from(NEVER);
      byte[] certificate =
          new BcX509v3CertificateBuilder(
                  NAME, BigInteger.ONE, from, until, NAME, key.generatePublicKey())
              .build(new BcEdECContentSignerBuilder(ED25519).build(key))
              .getEncoded();
      byte[] pkcs8 = new PrivateKeyInfo(ED25519, new DEROctetString(seed)).getEncoded();
      Base64.Encoder base64 = Base64.getEncoder();
      return new GangCredential(base64.encodeToString(certificate), base64.encodeToString(pkcs8));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("Could not make a gang credential.", e);
    }
  }
}
