package io.nightgrid.protocol.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Base64;
import java.util.Collection;
import java.util.function.UnaryOperator;

/**
 * A run order and its Ed25519 signature, as {@code payload.signature} in URL-safe Base64. That
 * alphabet has no {@code $}, so a kubelet finds nothing to expand in it.
 */
public record SignedRunOrder(String text) {
  public static SignedRunOrder sign(RunOrder order, PrivateKey key) {
    return signWith(order, payload -> OrderSigningKeys.sign(key, payload));
  }

  /** Signs with a function that returns the Ed25519 signature of its argument. */
  public static SignedRunOrder signWith(RunOrder order, UnaryOperator<byte[]> signer) {
    byte[] payload = VersionedJson.write(order).getBytes(UTF_8);
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    return new SignedRunOrder(
        base64.encodeToString(payload) + "." + base64.encodeToString(signer.apply(payload)));
  }

  /** Returns the order if one of the keys signed it. Nothing is parsed before that is known. */
  public RunOrder verify(Collection<PublicKey> trusted) throws WireFormatException {
    byte[] payload = part(0);
    byte[] signature = part(1);
    if (trusted.stream().noneMatch(key -> OrderSigningKeys.verifies(key, payload, signature))) {
      throw new WireFormatException(
          "The run order was not signed by this cluster's operator, or was changed afterwards.");
    }
    return unverified();
  }

  /** Returns the order without checking its signature, for readers that authorize nothing by it. */
  public RunOrder unverified() throws WireFormatException {
    return VersionedJson.read(new String(part(0), UTF_8), RunOrder.class, RunOrder.VERSION);
  }

  private byte[] part(int index) throws WireFormatException {
    String[] parts = text.split("\\.", -1);
    if (parts.length != 2) {
      throw new WireFormatException("The run order is not of the form payload.signature.");
    }
    try {
      return Base64.getUrlDecoder().decode(parts[index]);
    } catch (IllegalArgumentException e) {
      throw new WireFormatException("The run order is not in URL-safe Base64.", e);
    }
  }

  @Override
  public String toString() {
    return "SignedOrder[hidden]";
  }
}
