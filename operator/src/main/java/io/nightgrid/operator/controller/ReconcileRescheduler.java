package io.nightgrid.operator.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Schedules a reconciler's next run. */
public final class ReconcileRescheduler {
  /** Timers run on the monotonic clock, and the wall clock may jump meanwhile. */
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);

  private ReconcileRescheduler() {}

  public static <T extends HasMetadata> UpdateControl<T> at(Instant when, Clock clock) {
    long millis = Duration.between(clock.instant(), when).toMillis() + 1;
    return UpdateControl.<T>noUpdate()
        .rescheduleAfter(Math.max(1, Math.min(millis, MAX_DELAY.toMillis())));
  }

  /** For a reconciler that runs before the first plan. */
  public static <T extends HasMetadata> UpdateControl<T> soon() {
    return UpdateControl.<T>noUpdate().rescheduleAfter(Duration.ofSeconds(1));
  }
}
