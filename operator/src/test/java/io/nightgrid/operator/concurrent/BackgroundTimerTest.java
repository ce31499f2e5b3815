package io.nightgrid.operator.concurrent;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BackgroundTimerTest {
  @Test
  void taskIsRepeatedAfterAnExceptionAndAfterAnError() {
    var runs = new AtomicInteger();
    Runnable task =
        () -> {
          switch (runs.incrementAndGet()) {
            case 1 -> throw new IllegalStateException("on purpose");
            case 2 -> throw new StackOverflowError("on purpose");
            default -> {}
          }
        };
    var timer = new BackgroundTimer("test", 1);
    try {
      timer.repeat(task, Duration.ZERO, Duration.ofMillis(1));

      await().atMost(Duration.ofMinutes(1)).until(() -> runs.get() > 2);
    } finally {
      timer.stop();
    }
  }
}
