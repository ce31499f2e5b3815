package io.nightgrid.operator.controller.why;

import io.nightgrid.protocol.explain.ExplainAnnotation;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ExplainAnnotation} annotations of one object.
 *
 * @param open the keys to answer
 * @param litter the keys to remove: old answers, what is no question, and questions past the limit
 */
record Asked(List<String> open, List<String> litter) {
  /** With this many on one object, answers take a small part of the room for its annotations. */
  static final int MOST = 4;

  static final Duration KEPT = Duration.ofMinutes(1);

  static boolean any(Map<String, String> annotations) {
    return annotations.keySet().stream().anyMatch(key -> key.startsWith(ExplainAnnotation.PREFIX));
  }

  /** Questions come before answers that nobody has collected. */
  static Asked in(Map<String, String> annotations, Instant now) {
    var open = new ArrayList<String>();
    var answered = new ArrayList<String>();
    var litter = new ArrayList<String>();
    new TreeMap<>(annotations)
        .forEach(
            (key, value) -> {
              if (!key.startsWith(ExplainAnnotation.PREFIX)) {
                return;
              }
              if (value.equals(ExplainAnnotation.ASKED)) {
                (open.size() < MOST ? open : litter).add(key);
              } else {
                (fresh(value, now) ? answered : litter).add(key);
              }
            });
    answered.stream().skip(2L * MOST - open.size()).forEach(litter::add);
    return new Asked(open, litter);
  }

  private static boolean fresh(String answer, Instant now) {
    try {
      Instant at = VersionedJson.read(answer, Stamp.class, Integer.MAX_VALUE).at();
      return at != null && at.isAfter(now.minus(KEPT)) && at.isBefore(now.plus(KEPT));
    } catch (WireFormatException noAnswer) {
      return false;
    }
  }

  /** What all answers have. */
  record Stamp(@Nullable Instant at) {}
}
