package io.nightgrid.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.wire.FormatException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;

/**
 * An order key's own word on which key follows it. Keys are in the text form of {@link OrderKeys}.
 *
 * @param retiresAt when orders signed by {@code from} stop being good
 */
public record Succession(String from, String to, Instant retiresAt, String signature) {
  public Succession {
    Objects.requireNonNull(from, "from");
    Objects.requireNonNull(to, "to");
    Objects.requireNonNull(retiresAt, "retiresAt");
    Objects.requireNonNull(signature, "signature");
  }

  public static Succession sign(KeyPair old, PublicKey next, Instant retiresAt) {
    String from = OrderKeys.encode(old.getPublic());
    String to = OrderKeys.encode(next);
    try {
      Signature signer = Signature.getInstance(OrderKeys.ALGORITHM);
      signer.initSign(old.getPrivate());
      signer.update(statement(from, to, retiresAt));
      return new Succession(from, to, retiresAt, Base64.getEncoder().encodeToString(signer.sign()));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("A succession must be signed with an Ed25519 key.", e);
    }
  }

  /** Whether the holder of {@code from} made it, as it stands. */
  boolean isGenuine() {
    try {
      Signature verifier = Signature.getInstance(OrderKeys.ALGORITHM);
      verifier.initVerify(OrderKeys.publicKey(from));
      verifier.update(statement(from, to, retiresAt));
      return verifier.verify(Base64.getDecoder().decode(signature));
    } catch (GeneralSecurityException | FormatException | IllegalArgumentException malformed) {
      return false;
    }
  }

  /**
   * This is no JSON, so the signature of a run order can't pass for one of these, or the reverse.
   */
  private static byte[] statement(String from, String to, Instant retiresAt) {
    return String.join("\n", "nightgrid key succession", from, to, retiresAt.toString())
        .getBytes(UTF_8);
  }
}
