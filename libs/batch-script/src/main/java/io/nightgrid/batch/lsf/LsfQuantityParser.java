package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.SizeUnit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses times and sizes in LSF's notation. */
final class LsfQuantityParser {
  private static final Pattern TIME = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})(/\\S+)?");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) ?([A-Za-z]*)");

  /** Enough to reach the next 29 February. */
  private static final int DAYS_SEARCHED = 8 * 366;

  private LsfQuantityParser() {}

  static Duration time(BatchDirective directive, DirectiveReport report) {
    Matcher parts = TIME.matcher(directive.value());
    if (!parts.matches()) {
      throw directive.refusal(
          "Give minutes, or hours and minutes such as 3:30. LSF has no seconds.");
    }
    if (parts.group(3) != null) {
      report.note(directive, "The time is taken as it stands, and not scaled to that host.");
    }
    return JobQuantities.checkTime(
        directive,
        Duration.ofHours(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)))
            .plusMinutes(Long.parseLong(parts.group(2))));
  }

  /** Without a year, the result is the next moment that has the given fields. */
  static ZonedDateTime startTime(BatchDirective directive, ZonedDateTime now) {
    String remedy = "Give a time as [[[year:]month:]day:]hour:minute, such as 20:00.";
    if (!directive.value().matches("(\\d{4}:(?=(\\d+:){3}))?(\\d{1,2}:){1,3}\\d{1,2}")) {
      throw directive.refusal(remedy);
    }
    int[] fields =
        Arrays.stream(directive.value().split(":", -1)).mapToInt(Integer::parseInt).toArray();
    int count = fields.length;
    try {
      LocalTime time = LocalTime.of(fields[count - 2], fields[count - 1]);
      if (count == 5) {
        return LocalDate.of(fields[0], fields[1], fields[2]).atTime(time).atZone(now.getZone());
      }
      return now.toLocalDate()
          .datesUntil(now.toLocalDate().plusDays(DAYS_SEARCHED))
          .filter(date -> count < 3 || date.getDayOfMonth() == fields[count - 3])
          .filter(date -> count < 4 || date.getMonthValue() == fields[0])
          .map(date -> date.atTime(time).atZone(now.getZone()))
          .filter(start -> start.plusMinutes(1).isAfter(now))
          .findFirst()
          .orElseThrow(() -> directive.refusal(remedy));
    } catch (DateTimeException e) {
      throw directive.refusal(remedy);
    }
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
    return JobQuantities.checkSize(
        directive, Double.parseDouble(parts.group(1)) * (double) unit.get().bytes());
  }
}
