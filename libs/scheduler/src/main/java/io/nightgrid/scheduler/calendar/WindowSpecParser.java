package io.nightgrid.scheduler.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a window's spec, for the operator and the command line alike. */
public final class WindowSpecParser {
  private static final int MAX_OPEN_ENTRIES = 64;
  private static final int MAX_DATES = 1000;
  private static final int MAX_DAYS_LATER = 27;
  private static final Set<Integer> WEEKS =
      Set.of(1, 2, 3, 4, 5, WindowSchedule.RecurringBlackout.LAST);

  private WindowSpecParser() {}

  public static WindowSchedule parse(RawWindowSpec text) throws InvalidWindowException {
    String zoneForm = "an IANA name, such as America/Detroit";
    ZoneId zone = parseField("timeZone", text.timeZone(), CalendarTextParser::zone, zoneForm);
    var open = new ArrayList<WindowSchedule.WeeklyHours>();
    forEachEntry(
        "open", text.open(), MAX_OPEN_ENTRIES, (field, hours) -> open.add(weekly(field, hours)));
    var holidays = new HashSet<LocalDate>();
    String form = "a date, such as 2026-12-25";
    forEachEntry(
        "holidays",
        text.holidays(),
        MAX_DATES,
        (field, day) ->
            holidays.add(parseField(field + ".date", day.date(), CalendarTextParser::date, form)));
    var once = new ArrayList<WindowSchedule.LocalRange>();
    var recurring = new ArrayList<WindowSchedule.RecurringBlackout>();
    forEachEntry(
        "blackouts",
        text.blackouts(),
        MAX_DATES,
        (field, blackout) -> {
          if (requireNonNullElse(blackout.from(), "").contains("-")) {
            once.add(datedBlackout(field, blackout));
          } else {
            recurring.add(recurring(field, blackout));
          }
        });
    return new WindowSchedule(zone, open, holidays, once, recurring);
  }

  private static WindowSchedule.WeeklyHours weekly(String field, RawWindowSpec.Hours hours)
      throws InvalidWindowException {
    WindowSchedule.WeeklyHours weekly = asWritten(field, hours);
    int shift = startsNextDay(hours.from());
    return new WindowSchedule.WeeklyHours(
        weekly.days().stream().map(day -> day.plus(shift)).collect(Collectors.toSet()),
        weekly.from(),
        weekly.to());
  }

  private static WindowSchedule.WeeklyHours asWritten(String field, RawWindowSpec.Hours hours)
      throws InvalidWindowException {
    List<String> names = requireNonNullElse(hours.days(), List.of("Mon-Sun"));
    if (names.isEmpty()) {
      throw new InvalidWindowException(field + ".days", "is empty. For every day, leave it out.");
    }
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    String dayForm = "a day or a range, such as Sat or Fri-Mon";
    forEachEntry(
        field + ".days",
        names,
        DayOfWeek.values().length,
        (item, name) -> days.addAll(parseField(item, name, CalendarTextParser::days, dayForm)));
    String form = "a time of day, such as 19:00";
    return new WindowSchedule.WeeklyHours(
        days,
        parseField(field + ".from", hours.from(), CalendarTextParser::time, form),
        parseField(field + ".to", hours.to(), CalendarTextParser::time, form));
  }

  private static int startsNextDay(@Nullable String from) {
    return CalendarTextParser.END_OF_DAY.equals(from) ? 1 : 0;
  }

  private static WindowSchedule.RecurringBlackout recurring(
      String field, RawWindowSpec.Blackout blackout) throws InvalidWindowException {
    List<Integer> weeks = requireNonNullElse(blackout.weeks(), List.of());
    if (blackout.weeks() != null
        && (blackout.days() == null
            || weeks.isEmpty()
            || !weeks.stream().allMatch(week -> week != null && WEEKS.contains(week)))) {
      throw new InvalidWindowException(
          field + ".weeks",
          "must go with days, and hold 1 to 5, or -1 for a month's last such day.");
    }
    int later = requireNonNullElse(blackout.daysLater(), 0);
    if (later < 0 || later > MAX_DAYS_LATER) {
      throw new InvalidWindowException(
          field + ".daysLater", "is %d. Write 0 to %d.".formatted(later, MAX_DAYS_LATER));
    }
    return new WindowSchedule.RecurringBlackout(
        asWritten(field, new RawWindowSpec.Hours(blackout.days(), blackout.from(), blackout.to())),
        Set.copyOf(weeks),
        later + startsNextDay(blackout.from()));
  }

  private static WindowSchedule.LocalRange datedBlackout(
      String field, RawWindowSpec.Blackout blackout) throws InvalidWindowException {
    if (blackout.days() != null || blackout.weeks() != null || blackout.daysLater() != null) {
      throw new InvalidWindowException(
          field, "has dates, so it can't recur. Remove the dates, or days, weeks and daysLater.");
    }
    String form = "a date and time, such as 2027-01-09T00:00";
    LocalDateTime from =
        parseField(field + ".from", blackout.from(), CalendarTextParser::dateTime, form);
    LocalDateTime to = parseField(field + ".to", blackout.to(), CalendarTextParser::dateTime, form);
    if (!from.isBefore(to)) {
      throw new InvalidWindowException(
          field, "runs from %s to %s. It must begin before it ends.".formatted(from, to));
    }
    return new WindowSchedule.LocalRange(from, to);
  }

  private static <T> T parseField(
      String field, @Nullable String text, Function<String, Optional<T>> parser, String form)
      throws InvalidWindowException {
    if (text == null) {
      throw new InvalidWindowException(field, "is missing. Write %s.".formatted(form));
    }
    Optional<T> value = parser.apply(text);
    if (value.isEmpty()) {
      throw new InvalidWindowException(field, "is \"%.80s\". Write %s.".formatted(text, form));
    }
    return value.get();
  }

  private static <T> void forEachEntry(
      String field, @Nullable List<T> list, int max, Item<T> reader) throws InvalidWindowException {
    List<T> items = requireNonNullElse(list, List.of());
    if (items.size() > max) {
      throw new InvalidWindowException(
          field, "has %d entries. Keep it to %d.".formatted(items.size(), max));
    }
    for (int index = 0; index < items.size(); index++) {
      String place = "%s[%d]".formatted(field, index);
      if (items.get(index) == null) {
        throw new InvalidWindowException(place, "is empty. Fill it in or remove it.");
      }
      reader.read(place, items.get(index));
    }
  }

  private interface Item<T> {
    void read(String field, T item) throws InvalidWindowException;
  }
}
