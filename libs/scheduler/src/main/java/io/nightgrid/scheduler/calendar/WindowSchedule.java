package io.nightgrid.scheduler.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/**
 * When a window is open, in wall-clock time. Ranges that touch or overlap form one span.
 *
 * @param holidays days that are open from midnight to midnight
 * @param blackouts ranges that are closed, whatever the other fields say
 * @param recurringBlackouts weekly hours that are closed in the same way
 */
public record WindowSchedule(
    ZoneId zone,
    List<WeeklyHours> open,
    Set<LocalDate> holidays,
    List<LocalRange> blackouts,
    List<RecurringBlackout> recurringBlackouts) {
  public WindowSchedule {
    open = List.copyOf(open);
    holidays = Set.copyOf(holidays);
    blackouts = List.copyOf(blackouts);
    recurringBlackouts = List.copyOf(recurringBlackouts);
  }

  /** Hours that start on each of the days. They end the next day unless {@code to} is later. */
  public record WeeklyHours(Set<DayOfWeek> days, LocalTime from, LocalTime to) {
    public WeeklyHours {
      days = Set.copyOf(days);
    }

    boolean startsOn(LocalDate day) {
      return days.contains(day.getDayOfWeek());
    }

    LocalRange startingOn(LocalDate day) {
      return new LocalRange(day.atTime(from), day.plusDays(to.isAfter(from) ? 0 : 1).atTime(to));
    }
  }

  /**
   * Weekly hours in some weeks only, such as the night after each month's second Tuesday.
   *
   * @param weeks which occurrences of the weekday in a month count, from 1, or {@link #LAST}; all
   *     if empty
   * @param daysLater how long after such a day the hours start
   */
  public record RecurringBlackout(WeeklyHours hours, Set<Integer> weeks, int daysLater) {
    public static final int LAST = -1;

    public RecurringBlackout {
      weeks = Set.copyOf(weeks);
    }

    boolean startsOn(LocalDate start) {
      LocalDate day = start.minusDays(daysLater);
      return hours.startsOn(day)
          && (weeks.isEmpty()
              || weeks.contains((day.getDayOfMonth() + 6) / 7)
              || (weeks.contains(LAST) && day.getDayOfMonth() + 7 > day.lengthOfMonth()));
    }
  }

  /** Wall-clock time from {@code from} up to, not at, {@code to}. */
  public record LocalRange(LocalDateTime from, LocalDateTime to) {
    public LocalRange {
      if (!from.isBefore(to)) {
        throw new IllegalArgumentException(
            "The stretch from %s to %s must begin before it ends.".formatted(from, to));
      }
    }
  }
}
