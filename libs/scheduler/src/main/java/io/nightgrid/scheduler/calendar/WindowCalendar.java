package io.nightgrid.scheduler.calendar;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.policy.WindowSpan;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A window's spans for the next two weeks. It stays the same from one local noon to the next, so
 * that desktops are sent a new policy once a day, at an hour when few are lent.
 *
 * @param horizon where the calendar ends; a longer span is cut off there
 * @param renewAt the next noon
 */
public record WindowCalendar(List<WindowSpan> spans, Instant horizon, Instant renewAt) {
  private static final int DAYS = 15;

  public WindowCalendar {
    spans = List.copyOf(spans);
  }

  public static WindowCalendar of(WindowSchedule schedule, Instant now) {
    ZoneId zone = schedule.zone();
    LocalDate day = LocalDateTime.ofInstant(now, zone).minusHours(12).toLocalDate();
    Instant noon = day.atTime(LocalTime.NOON).atZone(zone).toInstant();
    LocalDate end = day.plusDays(DAYS);
    return new WindowCalendar(
        WindowSpanCalculator.between(schedule, day.minusDays(DAYS), end).stream()
            .filter(span -> span.closes().isAfter(noon))
            .toList(),
        WindowSpanCalculator.closing(end.atStartOfDay(), zone),
        day.plusDays(1).atTime(LocalTime.NOON).atZone(zone).toInstant());
  }

  public Optional<WindowSpan> spanAt(Instant now) {
    return spans.stream().filter(span -> span.contains(now)).findFirst();
  }

  public Optional<Instant> nextOpening(Instant now) {
    return spans.stream().map(WindowSpan::opens).filter(now::isBefore).findFirst();
  }

  /** Returns the next close, or nothing if the window doesn't close before the horizon. */
  public Optional<Instant> nextClosing(Instant now) {
    return spans.stream()
        .map(WindowSpan::closes)
        .filter(now::isBefore)
        .filter(horizon::isAfter)
        .findFirst();
  }

  /** Returns the first instant at which any answer of this calendar may change. */
  public Instant nextChange(Instant now) {
    return Stream.concat(nextOpening(now).stream(), nextClosing(now).stream())
        .reduce(renewAt, Comparables::min);
  }
}
