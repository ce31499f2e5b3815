package io.nightgrid.launcher.dialect.custom;

import java.time.Duration;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** Limits how often a solver's progress is measured, as each measurement starts processes. */
final class SolverProgressSampler {
  private final Supplier<OptionalDouble> measure;
  private final BackoffPollTimer timer = new BackoffPollTimer(Duration.ofSeconds(10));
  private OptionalDouble latest = OptionalDouble.empty();

  SolverProgressSampler(Supplier<OptionalDouble> measure) {
    this.measure = measure;
  }

  OptionalDouble recent() {
    return timer.isDue() ? fresh() : latest;
  }

  OptionalDouble fresh() {
    OptionalDouble now = measure.get();
    latest = now.isPresent() ? now : latest;
    return now;
  }

  /** Returns the last measurement that gave a number. */
  OptionalDouble latest() {
    return latest;
  }
}
