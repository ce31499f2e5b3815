package io.nightgrid.launcher.attempt.checkpointing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoreRetryPolicyTest {
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void workIsRepeatedUntilTheStoreTakesIt() throws Exception {
    var retry = new StoreRetryPolicy(Duration.ofHours(1), CompletableFuture.completedFuture(true));

    assertThat(retry.run(() -> Optional.of(tries.incrementAndGet()).filter(count -> count == 3)))
        .contains(3);
  }

  @Test
  void storeThatNeverTakesItIsGivenUpAtTheLimit() throws Exception {
    var retry = new StoreRetryPolicy(Duration.ofMillis(100), new CompletableFuture<>());

    assertThat(retry.run(() -> Optional.of(tries.incrementAndGet()).filter(count -> false)))
        .isEmpty();
    assertThat(tries).hasValueBetween(1, 2);
  }
}
