package io.nightgrid.order;

import io.nightgrid.wire.FormatException;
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
public final class TrustedKeys {
  private final Map<String, PublicKey> known;
  private final Map<String, Succession> successors;

  private TrustedKeys(Map<String, PublicKey> known, Map<String, Succession> successors) {
    this.known = known;
    this.successors = successors;
  }

  public static TrustedKeys of(List<PublicKey> given) {
    var known = new LinkedHashMap<String, PublicKey>();
    given.forEach(key -> known.put(OrderKeys.encode(key), key));
    return new TrustedKeys(known, Map.of());
  }

  /** Takes the successions that prove themselves, and passes over the rest. None is ever undone. */
  public TrustedKeys after(Lineage offered) throws FormatException {
    var keys = new LinkedHashMap<>(known);
    var taken = new LinkedHashMap<>(successors);
    for (Succession step : offered.successions()) {
      if (keys.containsKey(step.from()) && !taken.containsKey(step.from()) && step.isGenuine()) {
        keys.put(step.to(), OrderKeys.publicKey(step.to()));
        taken.put(step.from(), step);
      }
    }
    return new TrustedKeys(keys, taken);
  }

  /** Returns the keys that have not retired by then. */
  public List<PublicKey> at(Instant now) {
    var keys = new ArrayList<PublicKey>();
    known.forEach(
        (text, key) -> {
          Succession next = successors.get(text);
          if (next == null || now.isBefore(next.retiresAt())) {
            keys.add(key);
          }
        });
    return keys;
  }

  /** Returns the successions taken, from which the given keys lead to the same trust again. */
  public Lineage lineage() {
    return new Lineage(List.copyOf(successors.values()));
  }
}
