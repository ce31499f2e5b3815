package io.nightgrid.protocol.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.wire.WireFormatException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;

/**
 * A statement, signed by an order key, that names the key that replaces it. Keys are in the text
 * form of {@link OrderSigningKeys}.
 *
 * @param retiresAt when orders signed by {@code from} stop being accepted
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
    byte[] signature = OrderSigningKeys.sign(old.getPrivate(), signedBytes(from, to, retiresAt));
    return new KeyRotation(from, to, retiresAt, Base64.getEncoder().encodeToString(signature));
  }

  /** Says whether the key {@code from} signed exactly these fields. */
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

  /** Not JSON, so that a run order's signature can't pass for a rotation's, or the reverse. */
  private static byte[] signedBytes(String from, String to, Instant retiresAt) {
    return String.join("\n", "nightgrid key succession", from, to, retiresAt.toString())
        .getBytes(UTF_8);
  }
}
