package io.nightgrid.grid.bsub;

import io.nightgrid.grid.Text;
import io.nightgrid.grid.site.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts, times and sizes, from LSF's notation to that of a DynaJob. */
public final class Amounts {
  public static final int MAX_SLOTS = 4096;

  private static final int MAX_HOURS = 99_999;
  private static final int MAX_SIZE_FIGURE = 999_999;

  private static final Pattern TIME = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})(/\\S+)?");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) ?([A-Za-z]*)");

  private Amounts() {}

  static int slots(Directive from, String text) {
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_SLOTS) {
      throw from.refusal("Give a number of slots from 1 to %d.".formatted(MAX_SLOTS));
    }
    return count;
  }

  static Duration time(Directive from, List<String> warnings) {
    Matcher parts = TIME.matcher(from.value());
    if (!parts.matches()) {
      throw from.refusal("Give minutes, or hours and minutes such as 3:30. LSF has no seconds.");
    }
    Duration time =
        Duration.ofHours(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)))
            .plusMinutes(Long.parseLong(parts.group(2)));
    if (time.isZero() || time.toHours() > MAX_HOURS) {
      throw from.refusal("Give a time from 1 minute to %d hours.".formatted(MAX_HOURS));
    }
    if (parts.group(3) != null) {
      warnings.add(from.remark("The time is taken as it stands, and not scaled to that host."));
    }
    return time;
  }

  static double bytes(Directive from, String text, Unit usual) {
    Matcher parts = SIZE.matcher(text);
    Optional<Unit> unit = Optional.empty();
    if (parts.matches()) {
      unit = parts.group(2).isEmpty() ? Optional.of(usual) : Unit.named(parts.group(2));
    }
    if (unit.isEmpty()) {
      throw from.refusal(Text.shown(text) + " is no size. Give one such as 2000MB or 2GB.");
    }
    return checked(from, Double.parseDouble(parts.group(1)) * (double) unit.get().bytes());
  }

  static double checked(Directive from, double bytes) {
    if (!(bytes >= 0) || Unit.GB.toHold(bytes) > MAX_SIZE_FIGURE) {
      throw from.refusal("No host has such a size. Check the figure and its unit.");
    }
    return bytes;
  }

  static String written(Duration time) {
    return (time.toHours() > 0 ? time.toHours() + "h" : "")
        + (time.toMinutesPart() > 0 ? time.toMinutesPart() + "m" : "");
  }

  /** Rounds up to whole mebibytes, or to gibibytes where there would be too many. */
  static String written(double bytes) {
    long mebibytes = Unit.MB.toHold(bytes);
    return mebibytes % 1024 == 0 || mebibytes > MAX_SIZE_FIGURE
        ? Unit.GB.toHold(bytes) + "Gi"
        : mebibytes + "Mi";
  }
}
