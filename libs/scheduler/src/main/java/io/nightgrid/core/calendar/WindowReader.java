package io.nightgrid.core.calendar;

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
public final class WindowReader {
  private static final int MOST_HOURS = 64;
  private static final int MOST_DATES = 1000;
  private static final int MOST_DAYS_LATER = 27;
  private static final Set<Integer> WEEKS = Set.of(1, 2, 3, 4, 5, Schedule.Recurring.LAST);

  private WindowReader() {}

  public static Schedule read(WindowText text) throws InvalidWindowException {
    ZoneId zone =
        value("timeZone", text.timeZone(), Notation::zone, "an IANA name, such as America/Detroit");
    var open = new ArrayList<Schedule.Weekly>();
    each("open", text.open(), MOST_HOURS, (field, hours) -> open.add(weekly(field, hours)));
    var holidays = new HashSet<LocalDate>();
    each(
        "holidays",
        text.holidays(),
        MOST_DATES,
        (field, day) ->
            holidays.add(
                value(field + ".date", day.date(), Notation::date, "a date, such as 2026-12-25")));
    var once = new ArrayList<Schedule.Stretch>();
    var recurring = new ArrayList<Schedule.Recurring>();
    each(
        "blackouts",
        text.blackouts(),
        MOST_DATES,
        (field, blackout) -> {
          if (requireNonNullElse(blackout.from(), "").contains("-")) {
            once.add(stretch(field, blackout));
          } else {
            recurring.add(recurring(field, blackout));
          }
        });
    return new Schedule(zone, open, holidays, once, recurring);
  }

  private static Schedule.Weekly weekly(String field, WindowText.Hours hours)
      throws InvalidWindowException {
    Schedule.Weekly weekly = asWritten(field, hours);
    int shift = startsNextDay(hours.from());
    return new Schedule.Weekly(
        weekly.days().stream().map(day -> day.plus(shift)).collect(Collectors.toSet()),
        weekly.from(),
        weekly.to());
  }

  private static Schedule.Weekly asWritten(String field, WindowText.Hours hours)
      throws InvalidWindowException {
    List<String> names = requireNonNullElse(hours.days(), List.of("Mon-Sun"));
    if (names.isEmpty()) {
      throw new InvalidWindowException(field + ".days", "is empty. For every day, leave it out.");
    }
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    each(
        field + ".days",
        names,
        DayOfWeek.values().length,
        (item, name) ->
            days.addAll(
                value(item, name, Notation::days, "a day or a range, such as Sat or Fri-Mon")));
    String form = "a time of day, such as 19:00";
    return new Schedule.Weekly(
        days,
        value(field + ".from", hours.from(), Notation::time, form),
        value(field + ".to", hours.to(), Notation::time, form));
  }

  private static int startsNextDay(@Nullable String from) {
    return Notation.END_OF_DAY.equals(from) ? 1 : 0;
  }

  private static Schedule.Recurring recurring(String field, WindowText.Blackout blackout)
      throws InvalidWindowException {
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
    if (later < 0 || later > MOST_DAYS_LATER) {
      throw new InvalidWindowException(
          field + ".daysLater", "is %d. Write 0 to %d.".formatted(later, MOST_DAYS_LATER));
    }
    return new Schedule.Recurring(
        asWritten(field, new WindowText.Hours(blackout.days(), blackout.from(), blackout.to())),
        Set.copyOf(weeks),
        later + startsNextDay(blackout.from()));
  }

  private static Schedule.Stretch stretch(String field, WindowText.Blackout blackout)
      throws InvalidWindowException {
    if (blackout.days() != null || blackout.weeks() != null || blackout.daysLater() != null) {
      throw new InvalidWindowException(
          field, "has dates, so it can't recur. Remove the dates, or days, weeks and daysLater.");
    }
    String form = "a date and time, such as 2027-01-09T00:00";
    LocalDateTime from = value(field + ".from", blackout.from(), Notation::dateTime, form);
    LocalDateTime to = value(field + ".to", blackout.to(), Notation::dateTime, form);
    if (!from.isBefore(to)) {
      throw new InvalidWindowException(
          field, "runs from %s to %s. It must begin before it ends.".formatted(from, to));
    }
    return new Schedule.Stretch(from, to);
  }

  private static <T> T value(
      String field, @Nullable String text, Function<String, Optional<T>> notation, String form)
      throws InvalidWindowException {
    if (text == null) {
      throw new InvalidWindowException(field, "is missing. Write %s.".formatted(form));
    }
    return notation
        .apply(text)
        .orElseThrow(
            () ->
                new InvalidWindowException(field, "is \"%.80s\". Write %s.".formatted(text, form)));
  }

  private static <T> void each(String field, @Nullable List<T> list, int most, Item<T> reader)
      throws InvalidWindowException {
    List<T> items = requireNonNullElse(list, List.of());
    if (items.size() > most) {
      throw new InvalidWindowException(
          field, "has %d entries. Keep it to %d.".formatted(items.size(), most));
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
