package io.nightgrid.cli.terminal;

import java.time.Duration;

/** Formats durations as kubectl's tables do: 45s, 5m10s, 3h20m, 12d. */
public final class AgeFormatter {
  private AgeFormatter() {}

  /** A negative span, which two clocks can cause, counts as none. */
  public static String of(Duration span) {
    if (span.toMinutes() < 2) {
      return Math.max(0, span.toSeconds()) + "s";
    }
    if (span.toHours() < 3) {
      return span.toMinutes() + "m" + smallerUnit(span.toMinutes() < 10, span.toSecondsPart(), "s");
    }
    if (span.toDays() < 2) {
      return span.toHours() + "h" + smallerUnit(span.toHours() < 8, span.toMinutesPart(), "m");
    }
    return span.toDays() + "d" + smallerUnit(span.toDays() < 8, span.toHoursPart(), "h");
  }

  private static String smallerUnit(boolean matters, int amount, String unit) {
    return matters && amount > 0 ? amount + unit : "";
  }
}
