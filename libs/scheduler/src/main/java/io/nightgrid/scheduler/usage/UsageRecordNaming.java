package io.nightgrid.scheduler.usage;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The names and labels of the ledger's UsageRecords. Days and serials are whole numbers, which a
 * label selector can compare, so nobody lists the ledger to find a month or to prune it.
 */
public final class UsageRecordNaming {
  /** The name of the record that holds the {@link UnsealedUsageLedger}. */
  public static final String OPEN_LEDGER = "current";

  /** Timelines are kept only among this many of the newest sheets, however busy the site. */
  public static final int MAX_TIMELINES = 300;

  private static final String KIND = "nightgrid.io/sheet";
  private static final String DAY = "nightgrid.io/day";
  private static final String SERIAL = "nightgrid.io/serial";

  private UsageRecordNaming() {}

  public static String name(DailyUsageSheet sheet) {
    return word(sheet.kind()) + "-" + sheet.day() + "-" + sheet.serial();
  }

  public static Map<String, String> labels(DailyUsageSheet sheet) {
    return Map.of(
        KIND, word(sheet.kind()), DAY, number(sheet.day()), SERIAL, Long.toString(sheet.serial()));
  }

  /** Returns the selector of the sheets of those days, both included. */
  public static String between(LocalDate first, LocalDate last, boolean withTimelines) {
    String days = DAY + ">" + number(first.minusDays(1)) + "," + before(last.plusDays(1));
    return withTimelines ? days : days + "," + only(DailyUsageSheet.Kind.TOTALS);
  }

  public static List<String> expired(
      UnsealedUsageLedger ledger, LocalDate today, int daysOfTotals, int daysOfTimelines) {
    String timelines = only(DailyUsageSheet.Kind.TIMELINE) + ",";
    return List.of(
        before(today.minusDays(daysOfTotals)),
        timelines + before(today.minusDays(daysOfTimelines)),
        timelines + SERIAL + "<" + (ledger.nextSerial() - MAX_TIMELINES));
  }

  private static String only(DailyUsageSheet.Kind kind) {
    return KIND + "=" + word(kind);
  }

  private static String before(LocalDate day) {
    return DAY + "<" + number(day);
  }

  private static String word(DailyUsageSheet.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static String number(LocalDate day) {
    return DateTimeFormatter.BASIC_ISO_DATE.format(day);
  }
}
