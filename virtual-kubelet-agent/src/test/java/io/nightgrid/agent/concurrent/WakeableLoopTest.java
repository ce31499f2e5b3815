package io.nightgrid.agent.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WakeableLoopTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failureOfAStepCountsOnlyWhileTheLoopIsOpen(boolean closedMeanwhile) throws Exception {
    var loop = new WakeableLoop("heartbeat");
    var thread = new CompletableFuture<Thread>();
    var failed = new AtomicBoolean();

    loop.start(
        () -> {
          Thread.currentThread().setUncaughtExceptionHandler((own, fault) -> failed.set(true));
          thread.complete(Thread.currentThread());
          if (closedMeanwhile) {
            loop.close();
          }
          throw new RejectedExecutionException("The client has been closed.");
        });
    thread.get().join();

    assertThat(failed.get()).isEqualTo(!closedMeanwhile);
  }
}
