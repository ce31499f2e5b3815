package io.nightgrid.batch.slurm;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the value of {@code --begin}. */
public record SlurmStartTimeParser(BatchDirective directive, ZonedDateTime now) {
  private static final Map<String, Integer> NAMED_HOURS =
      Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
  private static final Map<String, Long> UNIT_SECONDS =
      Map.of("second", 1L, "minute", 60L, "hour", 3600L, "day", 86_400L, "week", 604_800L);

  private static final Pattern DELAY =
      Pattern.compile("now(?:\\+(\\d{1,9}) ?(?:(second|minute|hour|day|week)s?)?)?");
  private static final Pattern DATE =
      Pattern.compile(
          "(?:today|tomorrow|(?<iso>\\d{4}-\\d\\d-\\d\\d)"
              + "|(?<month>\\d\\d)[/.]?(?<day>\\d\\d)(?:[/.]?(?<year>\\d\\d))?)(?:$|[-t ])");
  private static final Pattern CLOCK =
      Pattern.compile("(\\d\\d?):(\\d\\d)(?::(\\d\\d))? ?([ap]m)?");

  public ZonedDateTime parse() {
    String text = directive.value().toLowerCase(Locale.ROOT);
    Matcher delay = DELAY.matcher(text);
    if (delay.matches()) {
      long count = delay.group(1) == null ? 0 : Long.parseLong(delay.group(1));
      long unit = UNIT_SECONDS.getOrDefault(String.valueOf(delay.group(2)), 1L);
      ZonedDateTime start = now.plusSeconds(count * unit);
      if (start.getYear() > 9999) {
        throw invalidTime();
      }
      return start;
    }
    try {
      return dateAndTime(text);
    } catch (DateTimeException e) {
      throw invalidTime();
    }
  }

  /** What the text leaves out is chosen so that the result is the next such moment. */
  private ZonedDateTime dateAndTime(String text) {
    Matcher date = DATE.matcher(text);
    if (!date.lookingAt()) {
      ZonedDateTime today = now.with(time(text));
      return today.isBefore(now) ? today.plusDays(1) : today;
    }
    LocalTime time =
        date.end() == text.length() ? LocalTime.MIDNIGHT : time(text.substring(date.end()));
    ZonedDateTime start = day(date).atTime(time).atZone(now.getZone());
    boolean lacksYear = date.group("month") != null && date.group("year") == null;
    return lacksYear && start.isBefore(now) ? start.plusYears(1) : start;
  }

  private LocalDate day(Matcher date) {
    if (date.group("iso") != null) {
      return LocalDate.parse(date.group("iso"));
    }
    if (date.group("month") == null) {
      return now.toLocalDate().plusDays(date.group().startsWith("tomorrow") ? 1 : 0);
    }
    return LocalDate.of(
        date.group("year") == null ? now.getYear() : 2000 + Integer.parseInt(date.group("year")),
        Integer.parseInt(date.group("month")),
        Integer.parseInt(date.group("day")));
  }

  private LocalTime time(String text) {
    Integer named = NAMED_HOURS.get(text);
    if (named != null) {
      return LocalTime.of(named, 0);
    }
    Matcher clock = CLOCK.matcher(text);
    if (!clock.matches()) {
      throw invalidTime();
    }
    int hour = Integer.parseInt(clock.group(1));
    if (clock.group(4) != null && hour <= 12) {
      hour = hour % 12 + (clock.group(4).equals("pm") ? 12 : 0);
    }
    int second = clock.group(3) == null ? 0 : Integer.parseInt(clock.group(3));
    return LocalTime.of(hour, Integer.parseInt(clock.group(2)), second);
  }

  private BatchScriptException invalidTime() {
    return directive.refusal("Give a time such as 18:00, now+2hours or 2027-01-09T18:00.");
  }
}
