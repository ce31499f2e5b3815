package io.nightgrid.protocol.signing;

import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PublicKey;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys whose orders a host runs: those it was given, and those that they have named as their
 * successors. A key names one successor, once, so a key that leaks after that can't name another.
 */
public final class TrustedOrderKeys {
  private final Map<String, PublicKey> known;
  private final Map<String, KeyRotation> successors;

  private TrustedOrderKeys(Map<String, PublicKey> known, Map<String, KeyRotation> successors) {
    this.known = known;
    this.successors = successors;
  }

  public static TrustedOrderKeys of(List<PublicKey> given) {
    var known = new LinkedHashMap<String, PublicKey>();
    given.forEach(key -> known.put(OrderSigningKeys.encode(key), key));
    return new TrustedOrderKeys(known, Map.of());
  }

  /** Accepts each rotation that a known key has signed, and skips the rest. None is ever undone. */
  public TrustedOrderKeys withRotations(KeyRotationChain offered) throws WireFormatException {
    var keys = new LinkedHashMap<>(known);
    var accepted = new LinkedHashMap<>(successors);
    for (KeyRotation rotation : offered.successions()) {
      if (keys.containsKey(rotation.from())
          && !accepted.containsKey(rotation.from())
          && rotation.hasValidSignature()) {
        keys.put(rotation.to(), OrderSigningKeys.publicKey(rotation.to()));
        accepted.put(rotation.from(), rotation);
      }
    }
    return new TrustedOrderKeys(keys, accepted);
  }

  /** Returns the keys that have not retired by then. */
  public List<PublicKey> validAt(Instant now) {
    var valid = new LinkedHashMap<>(known);
    for (KeyRotation rotation : successors.values()) {
      if (!now.isBefore(rotation.retiresAt())) {
        valid.remove(rotation.from());
      }
    }
    return List.copyOf(valid.values());
  }

  /** Returns the accepted rotations. Applied to the given keys, they restore this set. */
  public KeyRotationChain rotationChain() {
    return new KeyRotationChain(List.copyOf(successors.values()));
  }
}
