package io.nightgrid.cli.window;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.scheduler.calendar.UpcomingWindowSpan;
import io.nightgrid.scheduler.calendar.WindowSchedule;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows when a TimeWindow from a file will be open. */
record TimeWindowPreview(String name, WindowSchedule schedule) {
  private static final DateTimeFormatter INSTANT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendValue(ChronoField.YEAR, 4)
          .appendPattern("-MM-dd['T'")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][XX][X]]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  void show(@Nullable String from, int count, OutputOption output) {
    Instant start = from == null ? Instant.now() : instant(from);
    List<UpcomingWindowSpan> spans = UpcomingWindowSpan.of(schedule, start, count);
    output.print(
        spans.stream().map(span -> new Entry(text(span.opens()), text(span.closes()))).toList(),
        terminal -> new WeekChartPrinter(this, terminal).print(start, spans));
  }

  private Instant instant(String text) {
    try {
      TemporalAccessor parsed = INSTANT.parse(text.strip().replace(' ', 'T'));
      ZoneId zone =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), schedule.zone());
      return LocalDateTime.from(parsed).atZone(zone).toInstant();
    } catch (DateTimeException e) {
      throw CommandException.usage(
          "--from is \"%s\". Write an instant such as 2027-03-13T12:00:00Z, or a date such as 2027-03-13."
              .formatted(text),
          e);
    }
  }

  private static @Nullable String text(@Nullable Instant instant) {
    return instant == null ? null : instant.toString();
  }

  /** A span as {@code -o} prints it. An edge that never comes is null. */
  record Entry(@Nullable String opens, @Nullable String closes) {}
}
