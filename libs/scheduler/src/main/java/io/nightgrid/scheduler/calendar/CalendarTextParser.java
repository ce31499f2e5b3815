package io.nightgrid.scheduler.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parses time zones, days, dates and times. Each method returns nothing for invalid text. */
final class CalendarTextParser {
  static final String END_OF_DAY = "24:00";

  private static final Map<String, String> ZONES =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toUnmodifiableMap(id -> id.toUpperCase(Locale.ROOT), id -> id));
  private static final Pattern DAYS = Pattern.compile(" *([A-Z]{3,9}) *(?:[-–] *([A-Z]{3,9}) *)?");
  private static final Pattern TIME = Pattern.compile("\\d?\\d:\\d\\d(:\\d\\d)?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern DATE_TIME = Pattern.compile(DATE + "T\\d\\d:\\d\\d(:\\d\\d)?");

  private CalendarTextParser() {}

  /** Rejects offsets such as UTC+2, whose sign people read in both directions. */
  static Optional<ZoneId> zone(String text) {
    return Optional.ofNullable(ZONES.get(text.strip().toUpperCase(Locale.ROOT))).map(ZoneId::of);
  }

  /** Reads a day, or a range of days that may wrap, such as Fri-Mon. */
  static Optional<Set<DayOfWeek>> days(String text) {
    Matcher range = DAYS.matcher(text.toUpperCase(Locale.ROOT));
    if (!range.matches()) {
      return Optional.empty();
    }
    Optional<DayOfWeek> last = day(range.group(range.group(2) == null ? 1 : 2));
    return day(range.group(1)).flatMap(first -> last.map(end -> range(first, end)));
  }

  static Optional<LocalTime> time(String text) {
    return END_OF_DAY.equals(text)
        ? Optional.of(LocalTime.MIDNIGHT)
        : parse(text.indexOf(':') == 1 ? "0" + text : text, TIME, LocalTime::parse);
  }

  static Optional<LocalDate> date(String text) {
    return parse(text, DATE, LocalDate::parse);
  }

  static Optional<LocalDateTime> dateTime(String text) {
    return parse(text, DATE_TIME, LocalDateTime::parse);
  }

  private static Optional<DayOfWeek> day(String name) {
    return Arrays.stream(DayOfWeek.values()).filter(day -> day.name().startsWith(name)).findFirst();
  }

  private static Set<DayOfWeek> range(DayOfWeek first, DayOfWeek last) {
    Set<DayOfWeek> days = EnumSet.of(last);
    for (DayOfWeek day = first; day != last; day = day.plus(1)) {
      days.add(day);
    }
    return days;
  }

  private static <T> Optional<T> parse(String text, Pattern form, Function<String, T> parser) {
    try {
      return Optional.of(text).filter(form.asMatchPredicate()).map(parser);
    } catch (DateTimeParseException impossible) {
      return Optional.empty();
    }
  }
}
