package io.nightgrid.batch.slurm;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.SizeUnit;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses time limits and sizes in Slurm's notation. */
final class SlurmQuantityParser {
  private static final Pattern TIME =
      Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15})([A-Za-z]*)");

  private SlurmQuantityParser() {}

  /** Returns whole minutes, rounded up, or nothing for no limit. */
  static Optional<Duration> timeLimit(BatchDirective directive) {
    if (directive.value().matches("(?i)-1|infinite|unlimited")) {
      return Optional.empty();
    }
    Matcher parts = TIME.matcher(directive.value());
    if (!parts.matches()) {
      throw directive.refusal(
          "Give minutes, hours:minutes:seconds, or days-hours:minutes:seconds.");
    }
    String[] fields = parts.group(2).split(":", -1);
    boolean hasDays = parts.group(1) != null;
    long seconds = hasDays ? Duration.ofDays(Long.parseLong(parts.group(1))).toSeconds() : 0;
    long unit = hasDays || fields.length == 3 ? 3600 : 60;
    for (String field : fields) {
      seconds += unit * Long.parseLong(field);
      unit /= 60;
    }
    return seconds == 0
        ? Optional.empty()
        : Optional.of(JobQuantities.checkTime(directive, Duration.ofMinutes((seconds + 59) / 60)));
  }

  static double bytes(BatchDirective directive) {
    Matcher parts = SIZE.matcher(directive.value());
    Optional<SizeUnit> unit = Optional.empty();
    if (parts.matches()) {
      unit = parts.group(2).isEmpty() ? Optional.of(SizeUnit.MB) : SizeUnit.named(parts.group(2));
    }
    if (unit.isEmpty()) {
      throw directive.refusal("This is no size. Give a whole number, such as 1500M or 2G.");
    }
    return JobQuantities.checkSize(
        directive, Double.parseDouble(parts.group(1)) * (double) unit.get().bytes());
  }
}
