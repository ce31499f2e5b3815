package io.nightgrid.protocol.signing;

import io.nightgrid.protocol.wire.WireFormatException;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** The key pair that signs run orders, and its text form: DER in one line of Base64. */
public final class OrderSigningKeys {
  /** Name of the Secret (both halves) and the ConfigMap (public half) beside the operator. */
  public static final String RESOURCE = "nightgrid-order-key";

  public static final String PUBLIC_ENTRY = "public";
  public static final String PRIVATE_ENTRY = "private";

  private static final String ALGORITHM = "Ed25519";

  private OrderSigningKeys() {}

  public static KeyPair generate() {
    try {
      return KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no Ed25519.", e);
    }
  }

  public static byte[] sign(PrivateKey key, byte[] payload) {
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(key);
      signer.update(payload);
      return signer.sign();
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("Run orders must be signed with an Ed25519 key.", e);
    }
  }

  /** Says whether the key signed the payload. A malformed signature counts as a wrong one. */
  public static boolean verifies(PublicKey key, byte[] payload, byte[] signature) {
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(key);
      verifier.update(payload);
      return verifier.verify(signature);
    } catch (GeneralSecurityException malformed) {
      return false;
    }
  }

  public static String encode(Key key) {
    return Base64.getEncoder().encodeToString(key.getEncoded());
  }

  public static PublicKey publicKey(String text) throws WireFormatException {
    try {
      return KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(der(text)));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new WireFormatException(
          "This is not an Ed25519 public key. Copy the entry \"%s\" of the ConfigMap %s."
              .formatted(PUBLIC_ENTRY, RESOURCE),
          e);
    }
  }

  public static PrivateKey privateKey(String text) throws WireFormatException {
    try {
      return KeyFactory.getInstance(ALGORITHM).generatePrivate(new PKCS8EncodedKeySpec(der(text)));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new WireFormatException(
          "This is not an Ed25519 private key. Restore the Secret %s.".formatted(RESOURCE), e);
    }
  }

  private static byte[] der(String text) {
    return Base64.getDecoder().decode(text.strip());
  }
}
