package io.nightgrid.core.calendar;

import io.nightgrid.core.calendar.Schedule.Stretch;
import io.nightgrid.policy.Span;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Turns a schedule into instants.
 *
 * <p>Stretches are joined and cut in wall-clock time, so a clock change opens no gap between two
 * that touch. An edge in a skipped hour falls at the change. In a repeated hour, a span opens on
 * the second pass and closes on the first.
 */
public final class Spans {
  private Spans() {}

  /** Returns the open spans in order, cut off at the start of {@code first} and of {@code end}. */
  public static List<Span> between(Schedule schedule, LocalDate first, LocalDate end) {
    List<Stretch> open = joined(stretches(schedule, first.minusDays(1), end));
    open = without(open, new Stretch(LocalDateTime.MIN, first.atStartOfDay()));
    open = without(open, new Stretch(end.atStartOfDay(), LocalDateTime.MAX));
    for (Stretch blackout : schedule.blackouts()) {
      open = without(open, blackout);
    }

    var spans = new ArrayList<Span>();
    for (Stretch stretch : open) {
      Instant opens = opening(stretch.from(), schedule.zone());
      Instant closes = closing(stretch.to(), schedule.zone());
      if (!opens.isBefore(closes)) {
        continue;
      }
      // Two spans meet where all that lay between them was in a skipped hour.
      if (!spans.isEmpty() && spans.get(spans.size() - 1).closes().equals(opens)) {
        opens = spans.remove(spans.size() - 1).opens();
      }
      spans.add(new Span(opens, closes));
    }
    return List.copyOf(spans);
  }

  private static List<Stretch> stretches(Schedule schedule, LocalDate first, LocalDate end) {
    var stretches = new ArrayList<Stretch>();
    for (LocalDate day = first; day.isBefore(end); day = day.plusDays(1)) {
      if (schedule.holidays().contains(day)) {
        stretches.add(new Stretch(day.atStartOfDay(), day.plusDays(1).atStartOfDay()));
      }
      for (Schedule.Weekly hours : schedule.open()) {
        if (hours.days().contains(day.getDayOfWeek())) {
          stretches.add(hours.startingOn(day));
        }
      }
    }
    stretches.sort(Comparator.comparing(Stretch::from));
    return stretches;
  }

  private static List<Stretch> joined(List<Stretch> sorted) {
    var joined = new ArrayList<Stretch>();
    for (Stretch next : sorted) {
      int last = joined.size() - 1;
      if (last < 0 || joined.get(last).to().isBefore(next.from())) {
        joined.add(next);
      } else if (next.to().isAfter(joined.get(last).to())) {
        joined.set(last, new Stretch(joined.get(last).from(), next.to()));
      }
    }
    return joined;
  }

  private static List<Stretch> without(List<Stretch> open, Stretch cut) {
    var left = new ArrayList<Stretch>();
    for (Stretch each : open) {
      if (each.from().isBefore(cut.from())) {
        left.add(each.to().isAfter(cut.from()) ? new Stretch(each.from(), cut.from()) : each);
      }
      if (each.to().isAfter(cut.to())) {
        left.add(each.from().isBefore(cut.to()) ? new Stretch(cut.to(), each.to()) : each);
      }
    }
    return left;
  }

  private static Instant opening(LocalDateTime time, ZoneId zone) {
    return skipped(time, zone)
        .orElseGet(() -> time.atZone(zone).withLaterOffsetAtOverlap().toInstant());
  }

  static Instant closing(LocalDateTime time, ZoneId zone) {
    return skipped(time, zone)
        .orElseGet(() -> time.atZone(zone).withEarlierOffsetAtOverlap().toInstant());
  }

  private static Optional<Instant> skipped(LocalDateTime time, ZoneId zone) {
    return Optional.ofNullable(zone.getRules().getTransition(time))
        .filter(ZoneOffsetTransition::isGap)
        .map(ZoneOffsetTransition::getInstant);
  }
}
