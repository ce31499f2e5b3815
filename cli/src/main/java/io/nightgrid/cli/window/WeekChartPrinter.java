package io.nightgrid.cli.window;

import static io.nightgrid.common.Comparables.max;
import static io.nightgrid.common.Comparables.min;

import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.calendar.UpcomingWindowSpan;
import io.nightgrid.scheduler.calendar.WindowSpanCalculator;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Draws seven days of a window by the wall clock, half an hour to a character. */
record WeekChartPrinter(TimeWindowPreview window, TerminalWriter terminal) {
  private static final int DAYS = 7;
  private static final int CELLS = 48;
  private static final Duration CELL = Duration.ofMinutes(30);
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("EEE uuuu-MM-dd", Locale.US);

  void print(Instant from, List<UpcomingWindowSpan> next) {
    terminal.line("TimeWindow %s, in %s".formatted(window.name(), zone()));
    terminal.line("");
    terminal.line(" ".repeat(16) + "00    03    06    09    12    15    18    21      Open");
    LocalDate first = LocalDate.ofInstant(from, zone());
    first.datesUntil(first.plusDays(DAYS)).map(this::row).forEach(terminal::line);
    terminal.line("");
    terminal.line("# open   + partly open   . closed   (blank: skipped by the clocks)");
    terminal.line("");
    next.forEach(span -> terminal.line(describe(span)));
    if (UpcomingWindowSpan.of(window.schedule(), from, 1).isEmpty()) {
      terminal.line(
          "It doesn't open in the next %d years.".formatted(UpcomingWindowSpan.YEARS_AHEAD));
    }
  }

  private String row(LocalDate day) {
    List<WindowSpan> spans =
        WindowSpanCalculator.between(window.schedule(), day.minusDays(1), day.plusDays(2));
    var cells = new StringBuilder();
    Duration total = Duration.ZERO;
    for (int cell = 0; cell < CELLS; cell++) {
      LocalDateTime start = day.atStartOfDay().plus(CELL.multipliedBy(cell));
      // The clocks may pass through a half hour twice, or not at all.
      List<ZoneOffset> passes = zone().getRules().getValidOffsets(start);
      Duration open = Duration.ZERO;
      for (ZoneOffset pass : passes) {
        open = open.plus(openInCell(spans, start.toInstant(pass)));
      }
      cells.append(symbol(open, CELL.multipliedBy(passes.size())));
      total = total.plus(open);
    }
    return "%s  %s  %s".formatted(DAY.format(day), cells, length(total));
  }

  private static Duration openInCell(List<WindowSpan> spans, Instant start) {
    Instant end = start.plus(CELL);
    return spans.stream()
        .map(span -> Duration.between(max(start, span.opens()), min(end, span.closes())))
        .filter(overlap -> !overlap.isNegative())
        .reduce(Duration.ZERO, Duration::plus);
  }

  private static char symbol(Duration open, Duration whole) {
    if (open.isZero()) {
      return whole.isZero() ? ' ' : '.';
    }
    return open.equals(whole) ? '#' : '+';
  }

  private String describe(UpcomingWindowSpan span) {
    Instant opens = span.opens();
    Instant closes = span.closes();
    if (opens == null) {
      return closes == null ? "It is always open." : "Open until " + local(closes);
    }
    return closes == null
        ? "Open for good from " + local(opens)
        : "%s to %s  %s"
            .formatted(local(opens), local(closes), length(Duration.between(opens, closes)));
  }

  private String local(Instant instant) {
    ZonedDateTime time = instant.atZone(zone());
    return DAY.format(time) + " " + time.toLocalTime();
  }

  private static String length(Duration time) {
    return String.format(Locale.ROOT, "%2dh%02d", time.toHours(), time.toMinutesPart());
  }

  private ZoneId zone() {
    return window.schedule().zone();
  }
}
