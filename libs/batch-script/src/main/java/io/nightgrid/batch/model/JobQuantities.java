package io.nightgrid.batch.model;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.site.SizeUnit;
import java.time.Duration;

/** Checks counts, times and sizes against a DynaJob's limits, and writes them in its notation. */
public final class JobQuantities {
  public static final int MAX_RANKS = 4096;

  private static final int MAX_HOURS = 99_999;
  private static final int MAX_SIZE_FIGURE = 999_999;

  private JobQuantities() {}

  /** Parses a number of slots, tasks, cores or hosts. */
  public static int count(BatchDirective directive, String text) {
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_RANKS) {
      throw directive.refusal("Give a number from 1 to %d.".formatted(MAX_RANKS));
    }
    return count;
  }

  public static Duration checkTime(BatchDirective directive, Duration time) {
    if (time.isZero() || time.toHours() > MAX_HOURS) {
      throw directive.refusal("Give a time from 1 minute to %d hours.".formatted(MAX_HOURS));
    }
    return time;
  }

  public static double checkSize(BatchDirective directive, double bytes) {
    if (!(bytes >= 0) || SizeUnit.GB.roundUp(bytes) > MAX_SIZE_FIGURE) {
      throw directive.refusal("No host has such a size. Check the figure and its unit.");
    }
    return bytes;
  }

  static String format(Duration time) {
    return (time.toHours() > 0 ? time.toHours() + "h" : "")
        + (time.toMinutesPart() > 0 ? time.toMinutesPart() + "m" : "");
  }

  /** Rounds up to whole mebibytes, or to gibibytes where there would be too many. */
  static String format(double bytes) {
    long mebibytes = SizeUnit.MB.roundUp(bytes);
    return mebibytes % 1024 == 0 || mebibytes > MAX_SIZE_FIGURE
        ? SizeUnit.GB.roundUp(bytes) + "Gi"
        : mebibytes + "Mi";
  }
}
