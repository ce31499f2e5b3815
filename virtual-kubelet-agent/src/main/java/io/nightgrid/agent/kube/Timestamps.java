package io.nightgrid.agent.kube;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as the API server stores them, so that what was written compares equal when read back. */
final class Timestamps {
  private Timestamps() {}

  static String of(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
