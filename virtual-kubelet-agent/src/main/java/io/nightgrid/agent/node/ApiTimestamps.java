package io.nightgrid.agent.node;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as the API server stores them, so that what was written compares equal when read back. */
final class ApiTimestamps {
  private ApiTimestamps() {}

  static String of(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
