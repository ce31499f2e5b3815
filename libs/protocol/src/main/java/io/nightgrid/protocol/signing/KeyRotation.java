package io.nightgrid.protocol.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.wire.WireFormatException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;

/**
 * An order key's own word on which key follows it. Keys are in the text form of {@link
 * OrderSigningKeys}.
 *
 * @param retiresAt when orders signed by {@code from} stop being good
 */
public record KeyRotation(String from, String to, Instant retiresAt, String signature) {
  public KeyRotation {
    Objects.requireNonNull(from, "from");
    Objects.requireNonNull(to, "to");
    Objects.requireNonNull(retiresAt, "retiresAt");
    Objects.requireNonNull(signature, "signature");
  }

  public static KeyRotation sign(KeyPair old, PublicKey next, Instant retiresAt) {
    String from = OrderSigningKeys.encode(old.getPublic());
    String to = OrderSigningKeys.encode(next);
    try {
      Signature signer = OrderSigningKeys.newSignature();
      signer.initSign(old.getPrivate());
      signer.update(signedBytes(from, to, retiresAt));
      return new KeyRotation(
          from, to, retiresAt, Base64.getEncoder().encodeToString(signer.sign()));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("A succession must be signed with an Ed25519 key.", e);
    }
  }

  /** Whether the holder of {@code from} made it, as it stands. */
  boolean hasValidSignature() {
    try {
      return OrderSigningKeys.verifies(
          OrderSigningKeys.publicKey(from),
          signedBytes(from, to, retiresAt),
          Base64.getDecoder().decode(signature));
    } catch (WireFormatException | IllegalArgumentException malformed) {
      return false;
    }
  }

  /**
   * This is no JSON, so the signature of a run order can't pass for one of these, or the reverse.
   */
  private static byte[] signedBytes(String from, String to, Instant retiresAt) {
    return String.join("\n", "nightgrid key succession", from, to, retiresAt.toString())
        .getBytes(UTF_8);
  }
}
