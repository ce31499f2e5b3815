package io.nightgrid.cli.report;

import io.nightgrid.cli.command.CommandException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The days of a report, both included. */
record ReportPeriod(LocalDate first, LocalDate last) {
  private static final int MAX_DAYS = 3660;
  private static final DateTimeFormatter TYPED =
      DateTimeFormatter.ofPattern("uuuu-M-d").withResolverStyle(ResolverStyle.STRICT);

  ReportPeriod {
    if (last.isBefore(first) || ChronoUnit.DAYS.between(first, last) >= MAX_DAYS) {
      throw CommandException.usage(
          "No report runs from %s to %s. Give --from and --to that span 1 to %d days."
              .formatted(first, last, MAX_DAYS));
    }
  }

  /** Checks the options at once. What today is can be known only from the ledger's zone. */
  static Request parse(@Nullable String month, @Nullable String from, @Nullable String to) {
    if ((month != null && from != null) || (from == null && to != null)) {
      throw CommandException.usage("Give either --month, or --from and perhaps --to.");
    }
    if (from != null) {
      LocalDate first = date("--from", from, "", "2027-01-11");
      LocalDate last = to == null ? null : date("--to", to, "", "2027-01-17");
      return today -> new ReportPeriod(first, last == null ? today : last);
    }
    LocalDate within = month == null ? null : date("--month", month, "-01", "2027-01");
    return today -> of(YearMonth.from(within == null ? today : within));
  }

  static ReportPeriod of(YearMonth month) {
    return new ReportPeriod(month.atDay(1), month.atEndOfMonth());
  }

  boolean contains(LocalDate day) {
    return !day.isBefore(first) && !day.isAfter(last);
  }

  String title() {
    if (equals(of(YearMonth.from(first)))) {
      return DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH).format(first);
    }
    var day = DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);
    return first.equals(last) ? day.format(first) : day.format(first) + " to " + day.format(last);
  }

  private static LocalDate date(String option, String text, String rest, String example) {
    String problem = "%s is \"%s\". Write it as %s.".formatted(option, text, example);
    try {
      LocalDate date = LocalDate.parse(text.strip() + rest, TYPED);
      if (date.getYear() < 1970 || date.getYear() > 9000) {
        throw CommandException.usage(problem);
      }
      return date;
    } catch (DateTimeParseException e) {
      throw CommandException.usage(problem, e);
    }
  }

  /** The days that were asked for, which may depend on today's date. */
  interface Request {
    ReportPeriod on(LocalDate today);
  }
}
