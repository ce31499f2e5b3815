package io.nightgrid.operator.signing;

import io.nightgrid.protocol.signing.KeyRotation;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Every order key that the cluster has had, as the Secret holds them.
 *
 * @param generation the setting under which the newest key was made
 * @param earlier oldest first. They are kept because a gang's credential derives from the key that
 *     was in force when it was placed
 */
record SigningKeyHistory(int generation, KeyPair newest, List<RetiredKey> earlier) {
  private static final int VERSION = 1;
  private static final String ENTRY = "history";

  /** A key that signs, or signed, until its successor takes over. */
  record RetiredKey(String privateKey, Instant signsUntil, KeyRotation succession) {
    KeyPair pair() throws WireFormatException {
      return new KeyPair(
          OrderSigningKeys.publicKey(succession.from()), OrderSigningKeys.privateKey(privateKey));
    }

    @Override
    public String toString() {
      return "Earlier[until " + signsUntil + "]";
    }
  }

  private record Stored(int version, int generation, List<RetiredKey> earlier) {}

  static SigningKeyHistory first(int generation) {
    return new SigningKeyHistory(generation, OrderSigningKeys.generate(), List.of());
  }

  /** A Secret that somebody made with just the two halves of a key is of generation 1. */
  static SigningKeyHistory of(Map<String, String> entries) throws WireFormatException {
    var pair =
        new KeyPair(
            OrderSigningKeys.publicKey(entries.getOrDefault(OrderSigningKeys.PUBLIC_ENTRY, "")),
            OrderSigningKeys.privateKey(entries.getOrDefault(OrderSigningKeys.PRIVATE_ENTRY, "")));
    String json = entries.get(ENTRY);
    Stored stored =
        json == null
            ? new Stored(VERSION, 1, List.of())
            : VersionedJson.read(json, Stored.class, VERSION);
    return new SigningKeyHistory(stored.generation(), pair, stored.earlier());
  }

  Map<String, String> entries() {
    return Map.of(
        OrderSigningKeys.PRIVATE_ENTRY,
        OrderSigningKeys.encode(newest.getPrivate()),
        OrderSigningKeys.PUBLIC_ENTRY,
        OrderSigningKeys.encode(newest.getPublic()),
        ENTRY,
        VersionedJson.write(new Stored(VERSION, generation, earlier)));
  }

  /**
   * Adds a key. The old key signs for one more overlap, while agents learn of the new one, and
   * stays trusted for another, while its last orders arrive.
   */
  SigningKeyHistory rotated(int newGeneration, Instant now, Duration overlap) {
    KeyPair next = OrderSigningKeys.generate();
    Instant handover = now.plus(overlap);
    var all = new ArrayList<>(earlier);
    KeyRotation rotation = KeyRotation.sign(newest, next.getPublic(), handover.plus(overlap));
    all.add(new RetiredKey(OrderSigningKeys.encode(newest.getPrivate()), handover, rotation));
    return new SigningKeyHistory(newGeneration, next, List.copyOf(all));
  }

  /** A rotation never changes the answer for an instant that has passed. */
  KeyPair inForceAt(Instant time) {
    try {
      for (RetiredKey key : earlier) {
        if (time.isBefore(key.signsUntil())) {
          return key.pair();
        }
      }
      return newest;
    } catch (WireFormatException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  boolean includes(String publicKey) {
    return OrderSigningKeys.encode(newest.getPublic()).equals(publicKey)
        || earlier.stream().anyMatch(key -> key.succession().from().equals(publicKey));
  }

  KeyRotationChain rotationChain() {
    return new KeyRotationChain(earlier.stream().map(RetiredKey::succession).toList());
  }
}
