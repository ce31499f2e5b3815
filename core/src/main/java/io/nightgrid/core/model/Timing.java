package io.nightgrid.core.model;

import java.time.Duration;
import java.util.stream.Stream;

/**
 * The site's time settings.
 *
 * @param slotLength the time allowed for one checkpoint, and so for leaving
 * @param shortestRun the least computing for which a start on desktops is worth while
 * @param startTimeout the time in which a gang must form
 * @param hostTimeout the silence after which a host counts as lost
 * @param retryDelay the wait after a first fruitless attempt
 */
public record Timing(
    Duration slotLength,
    Duration shortestRun,
    Duration startTimeout,
    Duration hostTimeout,
    Duration retryDelay) {
  public Timing {
    if (Stream.of(slotLength, startTimeout, hostTimeout).anyMatch(each -> each.toSeconds() < 1)
        || shortestRun.isNegative()
        || retryDelay.isNegative()) {
      throw new IllegalArgumentException(
          "Set slot length, start timeout and host timeout to 1s or more, and shortest run and retry delay to 0s or more.");
    }
  }
}
