package io.nightgrid.e2e.process;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for conditions, with a limit that only a broken run reaches. */
public final class Poller {
  static final Duration LIMIT = Duration.ofMinutes(3);

  private Poller() {}

  /** Waits until the condition holds. Its description completes "waited in vain until". */
  public static void until(String description, Callable<Boolean> condition) {
    until(description, LIMIT, condition);
  }

  static void until(String description, Duration limit, Callable<Boolean> condition) {
    forValue(description, limit, () -> Optional.of(condition.call()).filter(holds -> holds));
  }

  /** Waits until the probe finds something, and returns it. */
  public static <T> T forValue(String description, Callable<Optional<T>> probe) {
    return forValue(description, LIMIT, probe);
  }

  private static <T> T forValue(String description, Duration limit, Callable<Optional<T>> probe) {
    try {
      return Awaitility.await()
          .atMost(limit)
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(200))
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .until(probe, Optional::isPresent)
          .orElseThrow();
    } catch (ConditionTimeoutException e) {
      throw new IllegalStateException(
          "Waited in vain for %d minutes until %s.".formatted(limit.toMinutes(), description), e);
    }
  }
}
