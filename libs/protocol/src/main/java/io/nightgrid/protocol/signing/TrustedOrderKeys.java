package io.nightgrid.protocol.signing;

import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys whose orders a host runs: those it was given, and those that they have named as their
 * successors. A key names one successor, once, so a key that leaks after that is of no use.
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

  /** Takes the successions that prove themselves, and passes over the rest. None is ever undone. */
  public TrustedOrderKeys withRotations(KeyRotationChain offered) throws WireFormatException {
    var keys = new LinkedHashMap<>(known);
    var taken = new LinkedHashMap<>(successors);
    for (KeyRotation step : offered.successions()) {
      if (keys.containsKey(step.from())
          && !taken.containsKey(step.from())
          && step.hasValidSignature()) {
        keys.put(step.to(), OrderSigningKeys.publicKey(step.to()));
        taken.put(step.from(), step);
      }
    }
    return new TrustedOrderKeys(keys, taken);
  }

  /** Returns the keys that have not retired by then. */
  public List<PublicKey> validAt(Instant now) {
    var keys = new ArrayList<PublicKey>();
    known.forEach(
        (text, key) -> {
          KeyRotation next = successors.get(text);
          if (next == null || now.isBefore(next.retiresAt())) {
            keys.add(key);
          }
        });
    return keys;
  }

  /** Returns the successions taken, from which the given keys lead to the same trust again. */
  public KeyRotationChain rotationChain() {
    return new KeyRotationChain(List.copyOf(successors.values()));
  }
}
