package io.nightgrid.scheduler.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A span in which a window is open, with its true ends, for showing to people.
 *
 * @param opens null if the window opened before the searched period
 * @param closes null if the window closes after the searched period
 */
public record UpcomingWindowSpan(@Nullable Instant opens, @Nullable Instant closes) {
  public static final int YEARS_AHEAD = 50;

  private static final int YEARS_BACK = 10;
  private static final int INITIAL_SEARCH_DAYS = 16;

  /** Returns up to {@code count} spans, beginning with the one in progress. */
  public static List<UpcomingWindowSpan> of(WindowSchedule schedule, Instant from, int count) {
    LocalDate today = LocalDate.ofInstant(from, schedule.zone());
    long back = INITIAL_SEARCH_DAYS;
    long ahead = INITIAL_SEARCH_DAYS;
    long furthestBack = ChronoUnit.DAYS.between(today.minusYears(YEARS_BACK), today);
    long furthestAhead = ChronoUnit.DAYS.between(today, today.plusYears(YEARS_AHEAD));
    while (true) {
      List<UpcomingWindowSpan> found =
          within(schedule, today.minusDays(back), today.plusDays(ahead), from, count);
      if (back < furthestBack && found.stream().anyMatch(span -> span.opens() == null)) {
        back = Math.min(4 * back, furthestBack);
      } else if (ahead < furthestAhead
          && (found.size() < count || found.stream().anyMatch(span -> span.closes() == null))) {
        ahead = Math.min(4 * ahead, furthestAhead);
      } else {
        return found;
      }
    }
  }

  public boolean contains(Instant instant) {
    return (opens == null || !instant.isBefore(opens))
        && (closes == null || instant.isBefore(closes));
  }

  private static List<UpcomingWindowSpan> within(
      WindowSchedule schedule, LocalDate first, LocalDate end, Instant from, int count) {
    Instant cutBefore = WindowSpanCalculator.opening(first.atStartOfDay(), schedule.zone());
    Instant cutAfter = WindowSpanCalculator.closing(end.atStartOfDay(), schedule.zone());
    return WindowSpanCalculator.between(schedule, first, end).stream()
        .filter(span -> span.closes().isAfter(from))
        .limit(count)
        .map(
            span ->
                new UpcomingWindowSpan(
                    span.opens().isAfter(cutBefore) ? span.opens() : null,
                    span.closes().isBefore(cutAfter) ? span.closes() : null))
        .toList();
  }
}
