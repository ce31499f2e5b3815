package io.nightgrid.core.calendar;

import io.nightgrid.core.calendar.Schedule.Stretch;
import io.nightgrid.protocol.policy.WindowSpan;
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
  public static List<WindowSpan> between(Schedule schedule, LocalDate first, LocalDate end) {
    List<Stretch> open =
        without(joined(open(schedule, first, end)), joined(closed(schedule, first, end)));

    var spans = new ArrayList<WindowSpan>();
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
      spans.add(new WindowSpan(opens, closes));
    }
    return List.copyOf(spans);
  }

  private static List<Stretch> open(Schedule schedule, LocalDate first, LocalDate end) {
    var stretches = new ArrayList<Stretch>();
    for (LocalDate day = first.minusDays(1); day.isBefore(end); day = day.plusDays(1)) {
      if (schedule.holidays().contains(day)) {
        stretches.add(new Stretch(day.atStartOfDay(), day.plusDays(1).atStartOfDay()));
      }
      for (Schedule.Weekly hours : schedule.open()) {
        if (hours.startsOn(day)) {
          stretches.add(hours.startingOn(day));
        }
      }
    }
    return stretches;
  }

  /** Returns the blackouts, and all time outside the given days. */
  private static List<Stretch> closed(Schedule schedule, LocalDate first, LocalDate end) {
    var stretches = new ArrayList<>(schedule.blackouts());
    stretches.add(new Stretch(LocalDateTime.MIN, first.atStartOfDay()));
    stretches.add(new Stretch(end.atStartOfDay(), LocalDateTime.MAX));
    for (LocalDate day = first.minusDays(1); day.isBefore(end); day = day.plusDays(1)) {
      var today = new ArrayList<Stretch>();
      for (Schedule.Recurring blackout : schedule.recurringBlackouts()) {
        if (blackout.startsOn(day)) {
          today.add(blackout.hours().startingOn(day));
        }
      }
      stretches.addAll(joined(today));
    }
    return stretches;
  }

  private static List<Stretch> joined(List<Stretch> stretches) {
    var joined = new ArrayList<Stretch>();
    for (Stretch next : stretches.stream().sorted(Comparator.comparing(Stretch::from)).toList()) {
      int last = joined.size() - 1;
      if (last < 0 || joined.get(last).to().isBefore(next.from())) {
        joined.add(next);
      } else if (next.to().isAfter(joined.get(last).to())) {
        joined.set(last, new Stretch(joined.get(last).from(), next.to()));
      }
    }
    return joined;
  }

  /** Both lists are in order and joined, and the last cut runs to the end of time. */
  private static List<Stretch> without(List<Stretch> open, List<Stretch> cuts) {
    var left = new ArrayList<Stretch>();
    int next = 0;
    for (Stretch each : open) {
      LocalDateTime from = each.from();
      while (from.isBefore(each.to())) {
        while (!cuts.get(next).to().isAfter(from)) {
          next++;
        }
        Stretch cut = cuts.get(next);
        if (from.isBefore(cut.from())) {
          left.add(new Stretch(from, cut.from().isBefore(each.to()) ? cut.from() : each.to()));
        }
        from = cut.to();
      }
    }
    return left;
  }

  static Instant opening(LocalDateTime time, ZoneId zone) {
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
