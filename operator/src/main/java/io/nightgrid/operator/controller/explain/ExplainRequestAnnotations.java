package io.nightgrid.operator.controller.explain;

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
 * The explain requests and answers among one object's annotations.
 *
 * @param unanswered the keys to answer
 * @param obsolete the keys to remove: old answers, malformed values, and requests past the limit
 */
record ExplainRequestAnnotations(List<String> unanswered, List<String> obsolete) {
  /** With this many on one object, answers stay well below the size limit for annotations. */
  static final int MAX_REQUESTS = 4;

  static final Duration ANSWER_RETENTION = Duration.ofMinutes(1);

  static boolean any(Map<String, String> annotations) {
    return annotations.keySet().stream().anyMatch(key -> key.startsWith(ExplainAnnotation.PREFIX));
  }

  /** New requests take precedence over answers that nobody has collected. */
  static ExplainRequestAnnotations in(Map<String, String> annotations, Instant now) {
    var unanswered = new ArrayList<String>();
    var answered = new ArrayList<String>();
    var obsolete = new ArrayList<String>();
    for (var annotation : new TreeMap<>(annotations).entrySet()) {
      String key = annotation.getKey();
      if (!key.startsWith(ExplainAnnotation.PREFIX)) {
        continue;
      }
      if (annotation.getValue().equals(ExplainAnnotation.ASKED)) {
        (unanswered.size() < MAX_REQUESTS ? unanswered : obsolete).add(key);
      } else {
        (fresh(annotation.getValue(), now) ? answered : obsolete).add(key);
      }
    }
    answered.stream().skip(2L * MAX_REQUESTS - unanswered.size()).forEach(obsolete::add);
    return new ExplainRequestAnnotations(unanswered, obsolete);
  }

  private static boolean fresh(String answer, Instant now) {
    try {
      Instant at = VersionedJson.read(answer, Stamp.class, Integer.MAX_VALUE).at();
      return at != null
          && at.isAfter(now.minus(ANSWER_RETENTION))
          && at.isBefore(now.plus(ANSWER_RETENTION));
    } catch (WireFormatException noAnswer) {
      return false;
    }
  }

  /** The field that every answer has. */
  record Stamp(@Nullable Instant at) {}
}
