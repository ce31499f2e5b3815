package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.site.SizeUnit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts counts, times and sizes from LSF's notation to that of a DynaJob. */
public final class LsfQuantityParser {
  public static final int MAX_SLOTS = 4096;

  private static final int MAX_HOURS = 99_999;
  private static final int MAX_SIZE_FIGURE = 999_999;

  private static final Pattern TIME = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})(/\\S+)?");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) ?([A-Za-z]*)");

  private LsfQuantityParser() {}

  static int slots(BatchDirective directive, String text) {
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_SLOTS) {
      throw directive.refusal("Give a number of slots from 1 to %d.".formatted(MAX_SLOTS));
    }
    return count;
  }

  static Duration time(BatchDirective directive, List<String> warnings) {
    Matcher parts = TIME.matcher(directive.value());
    if (!parts.matches()) {
      throw directive.refusal(
          "Give minutes, or hours and minutes such as 3:30. LSF has no seconds.");
    }
    Duration time =
        Duration.ofHours(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)))
            .plusMinutes(Long.parseLong(parts.group(2)));
    if (time.isZero() || time.toHours() > MAX_HOURS) {
      throw directive.refusal("Give a time from 1 minute to %d hours.".formatted(MAX_HOURS));
    }
    if (parts.group(3) != null) {
      warnings.add(
          directive.message("The time is taken as it stands, and not scaled to that host."));
    }
    return time;
  }

  static double bytes(BatchDirective directive, String text, SizeUnit defaultUnit) {
    Matcher parts = SIZE.matcher(text);
    Optional<SizeUnit> unit = Optional.empty();
    if (parts.matches()) {
      unit = parts.group(2).isEmpty() ? Optional.of(defaultUnit) : SizeUnit.named(parts.group(2));
    }
    if (unit.isEmpty()) {
      throw directive.refusal(
          UntrustedText.quote(text) + " is no size. Give one such as 2000MB or 2GB.");
    }
    return checkSize(directive, Double.parseDouble(parts.group(1)) * (double) unit.get().bytes());
  }

  static double checkSize(BatchDirective directive, double bytes) {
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
