package io.nightgrid.scheduler.calendar;

import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.calendar.WindowSchedule.LocalRange;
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
 * Converts a window's wall-clock schedule into spans of instants.
 *
 * <p>Ranges are merged and cut in wall-clock time, so a clock change opens no gap between two that
 * touch. An edge in a skipped hour falls at the change. In a repeated hour, a span opens on the
 * second pass and closes on the first.
 */
public final class WindowSpanCalculator {
  private WindowSpanCalculator() {}

  /** Returns the open spans in order, cut off at the start of {@code first} and of {@code end}. */
  public static List<WindowSpan> between(WindowSchedule schedule, LocalDate first, LocalDate end) {
    List<LocalRange> open =
        subtract(
            merge(openRanges(schedule, first, end)), merge(closedRanges(schedule, first, end)));

    var spans = new ArrayList<WindowSpan>();
    for (LocalRange range : open) {
      Instant opens = opening(range.from(), schedule.zone());
      Instant closes = closing(range.to(), schedule.zone());
      if (!opens.isBefore(closes)) {
        continue;
      }
      // Two spans meet if only a skipped hour lay between them.
      if (!spans.isEmpty() && spans.get(spans.size() - 1).closes().equals(opens)) {
        opens = spans.remove(spans.size() - 1).opens();
      }
      spans.add(new WindowSpan(opens, closes));
    }
    return List.copyOf(spans);
  }

  private static List<LocalRange> openRanges(
      WindowSchedule schedule, LocalDate first, LocalDate end) {
    var ranges = new ArrayList<LocalRange>();
    for (LocalDate day = first.minusDays(1); day.isBefore(end); day = day.plusDays(1)) {
      if (schedule.holidays().contains(day)) {
        ranges.add(new LocalRange(day.atStartOfDay(), day.plusDays(1).atStartOfDay()));
      }
      for (WindowSchedule.WeeklyHours hours : schedule.open()) {
        if (hours.startsOn(day)) {
          ranges.add(hours.startingOn(day));
        }
      }
    }
    return ranges;
  }

  /** Returns the blackouts, and all time outside the given days. */
  private static List<LocalRange> closedRanges(
      WindowSchedule schedule, LocalDate first, LocalDate end) {
    var ranges = new ArrayList<>(schedule.blackouts());
    ranges.add(new LocalRange(LocalDateTime.MIN, first.atStartOfDay()));
    ranges.add(new LocalRange(end.atStartOfDay(), LocalDateTime.MAX));
    for (LocalDate day = first.minusDays(1); day.isBefore(end); day = day.plusDays(1)) {
      var today = new ArrayList<LocalRange>();
      for (WindowSchedule.RecurringBlackout blackout : schedule.recurringBlackouts()) {
        if (blackout.startsOn(day)) {
          today.add(blackout.hours().startingOn(day));
        }
      }
      ranges.addAll(merge(today));
    }
    return ranges;
  }

  private static List<LocalRange> merge(List<LocalRange> ranges) {
    var joined = new ArrayList<LocalRange>();
    for (LocalRange next :
        ranges.stream().sorted(Comparator.comparing(LocalRange::from)).toList()) {
      int last = joined.size() - 1;
      if (last < 0 || joined.get(last).to().isBefore(next.from())) {
        joined.add(next);
      } else if (next.to().isAfter(joined.get(last).to())) {
        joined.set(last, new LocalRange(joined.get(last).from(), next.to()));
      }
    }
    return joined;
  }

  /** Both lists must be sorted and merged, and the last cut must run to the end of time. */
  private static List<LocalRange> subtract(List<LocalRange> open, List<LocalRange> cuts) {
    var left = new ArrayList<LocalRange>();
    int next = 0;
    for (LocalRange each : open) {
      LocalDateTime from = each.from();
      while (from.isBefore(each.to())) {
        while (!cuts.get(next).to().isAfter(from)) {
          next++;
        }
        LocalRange cut = cuts.get(next);
        if (from.isBefore(cut.from())) {
          left.add(new LocalRange(from, cut.from().isBefore(each.to()) ? cut.from() : each.to()));
        }
        from = cut.to();
      }
    }
    return left;
  }

  static Instant opening(LocalDateTime time, ZoneId zone) {
    return transitionIfSkipped(time, zone)
        .orElseGet(() -> time.atZone(zone).withLaterOffsetAtOverlap().toInstant());
  }

  static Instant closing(LocalDateTime time, ZoneId zone) {
    return transitionIfSkipped(time, zone)
        .orElseGet(() -> time.atZone(zone).withEarlierOffsetAtOverlap().toInstant());
  }

  private static Optional<Instant> transitionIfSkipped(LocalDateTime time, ZoneId zone) {
    return Optional.ofNullable(zone.getRules().getTransition(time))
        .filter(ZoneOffsetTransition::isGap)
        .map(ZoneOffsetTransition::getInstant);
  }
}
