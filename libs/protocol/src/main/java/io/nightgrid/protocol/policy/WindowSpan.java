package io.nightgrid.protocol.policy;

import java.time.Instant;

/** A stretch of time in which a window is open: from {@code opens} up to, not at, its close. */
public record WindowSpan(Instant opens, Instant closes) {
  public WindowSpan {
    if (!opens.isBefore(closes)) {
      throw new IllegalArgumentException(
          "A span must open before it closes, but runs from %s to %s.".formatted(opens, closes));
    }
  }

  public boolean contains(Instant instant) {
    return !instant.isBefore(opens) && instant.isBefore(closes);
  }
}
