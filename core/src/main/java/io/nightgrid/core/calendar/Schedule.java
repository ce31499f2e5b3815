package io.nightgrid.core.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/**
 * When a window is open, in wall-clock time. Stretches that touch or overlap are one span.
 *
 * @param holidays days that are open from midnight to midnight
 * @param blackouts stretches that are closed, whatever else holds
 */
public record Schedule(
    ZoneId zone, List<Weekly> open, Set<LocalDate> holidays, List<Stretch> blackouts) {
  public Schedule {
    open = List.copyOf(open);
    holidays = Set.copyOf(holidays);
    blackouts = List.copyOf(blackouts);
  }

  /**
   * Hours that are open every week.
   *
   * @param days the days on which the hours start
   * @param to on the next day, unless it is later than {@code from}
   */
  public record Weekly(Set<DayOfWeek> days, LocalTime from, LocalTime to) {
    public Weekly {
      days = Set.copyOf(days);
    }

    Stretch startingOn(LocalDate day) {
      return new Stretch(day.atTime(from), day.plusDays(to.isAfter(from) ? 0 : 1).atTime(to));
    }
  }

  /** Wall-clock time from {@code from} up to, not at, {@code to}. */
  public record Stretch(LocalDateTime from, LocalDateTime to) {
    public Stretch {
      if (!from.isBefore(to)) {
        throw new IllegalArgumentException(
            "The stretch from %s to %s must begin before it ends.".formatted(from, to));
      }
    }
  }
}
