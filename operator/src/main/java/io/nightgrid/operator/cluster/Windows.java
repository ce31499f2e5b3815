package io.nightgrid.operator.cluster;

import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.core.calendar.Schedule;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads TimeWindows. */
public final class Windows {
  private static final String END_OF_DAY = "24:00";

  private Windows() {}

  public static Schedule schedule(TimeWindowSpec spec) throws InvalidSpecException {
    ZoneId zone =
        read(
            "timeZone",
            "Use an IANA name, such as America/Detroit.",
            () -> ZoneId.of(spec.timeZone()));
    Set<LocalDate> holidays =
        read(
            "holidays",
            "Use dates such as 2026-12-25.",
            () ->
                spec.holidays().stream()
                    .map(day -> LocalDate.parse(day.date()))
                    .collect(Collectors.toSet()));
    List<Schedule.Stretch> blackouts =
        read(
            "blackouts",
            "Use times such as 2027-01-09T00:00.",
            () ->
                spec.blackouts().stream()
                    .map(
                        each ->
                            new Schedule.Stretch(
                                LocalDateTime.parse(each.from()), LocalDateTime.parse(each.to())))
                    .toList());
    List<Schedule.Weekly> open =
        read(
            "open",
            "Use days such as Sat and times such as 19:00.",
            () -> spec.open().stream().map(Windows::weekly).toList());
    return new Schedule(zone, open, holidays, blackouts);
  }

  private static Schedule.Weekly weekly(TimeWindowSpec.Hours hours) {
    Stream<DayOfWeek> days =
        hours.days() == null
            ? Arrays.stream(DayOfWeek.values())
            : hours.days().stream().map(Windows::day);
    int shift = END_OF_DAY.equals(hours.from()) ? 1 : 0;
    return new Schedule.Weekly(
        days.map(day -> day.plus(shift)).collect(Collectors.toSet()),
        time(hours.from()),
        time(hours.to()));
  }

  private static DayOfWeek day(String name) {
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> day.name().substring(0, 3).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " is no day"));
  }

  private static LocalTime time(String text) {
    return END_OF_DAY.equals(text)
        ? LocalTime.MIDNIGHT
        : LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text);
  }

  private static <T> T read(String field, String remedy, Supplier<T> reader)
      throws InvalidSpecException {
    try {
      return reader.get();
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new InvalidSpecException(
          "The window stays closed, because spec.%s can't be read (%s). %s"
              .formatted(field, e.getMessage(), remedy),
          e);
    }
  }
}
