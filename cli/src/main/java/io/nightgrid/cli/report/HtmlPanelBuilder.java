package io.nightgrid.cli.report;

import static io.nightgrid.cli.report.ReportWording.count;
import static io.nightgrid.cli.report.ReportWording.hours;
import static io.nightgrid.cli.report.ReportWording.inPlainWords;
import static io.nightgrid.cli.report.ReportWording.share;

import io.nightgrid.cli.report.UsageReport.DesktopStateTime;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.scheduler.usage.DailyUsageSheet;
import io.nightgrid.scheduler.usage.PeriodUsageSummary;
import io.nightgrid.scheduler.usage.UsageCounters;
import io.nightgrid.scheduler.usage.UsageKey;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The page's cards, tables and chart of days, as text for its template. */
final class HtmlPanelBuilder {
  private static final int MIN_DAYS_CHARTED = 3;
  private static final int MAX_DAYS_CHARTED = 93;

  private HtmlPanelBuilder() {}

  static List<Card> cards(UsageReport report) {
    UsageReport.GroupUsage total = report.total();
    BigDecimal all = total.coreHours();
    BigDecimal onDesktops = report.desktopCoreHours();
    BigDecimal lost = total.lostCoreHours();
    String lostNote = hours(lost) + " core-hours since last checkpoints";
    String returns = total.ownerReturns() == 1 ? "owner return" : "owner returns";
    return List.of(
        new Card(hours(all), "core-hours in all", "Attempts ended: " + count(total.attempts())),
        new Card(hours(onDesktops), "core-hours from desktops", share(onDesktops, all) + " of all"),
        new Card(share(lost, all), "of the work was lost", lostNote),
        new Card(count(total.ownerReturns()), returns, "Times a job made way at once"));
  }

  static List<Panel> uses(UsageReport report) {
    BigDecimal total = report.total().coreHours();
    return List.of(
        uses("Team", report.teams(), total),
        uses("User", report.users(), total),
        uses("Pool", report.pools(), total),
        uses("Queue", report.queues(), total),
        uses("VO", report.vos(), total));
  }

  static List<Row> endings(UsageReport report) {
    BigDecimal total = report.total().lostCoreHours();
    var rows = new ArrayList<Row>();
    for (UsageReport.EndReasonUsage ending : report.endings()) {
      String reason = inPlainWords(ending.reason());
      rows.add(row(reason, ending.lostCoreHours(), total, count(ending.attempts())));
    }
    return rows;
  }

  static List<Panel> desktops(UsageReport report) {
    return List.of(
        desktops("Could be lent", report, time -> !time.excluded()),
        desktops("Excluded, and why", report, DesktopStateTime::excluded));
  }

  /** Returns a column for each day, unless the days are too few or too many to chart. */
  static List<Chart> calendar(UsageLedgerExcerpt ledger) {
    ReportPeriod period = ledger.period();
    List<LocalDate> days = period.first().datesUntil(period.last().plusDays(1)).toList();
    long max =
        new PeriodUsageSummary(ledger.sheets())
            .byDay().values().stream().mapToLong(UsageCounters::coreSeconds).max().orElse(0);
    if (days.size() < MIN_DAYS_CHARTED || days.size() > MAX_DAYS_CHARTED || max == 0) {
      return List.of();
    }
    BigDecimal top = UsageReport.hours(max);
    return List.of(
        new Chart(hours(top), days.stream().map(day -> column(ledger, day, top)).toList()));
  }

  private static Column column(UsageLedgerExcerpt ledger, LocalDate day, BigDecimal top) {
    List<DailyUsageSheet> sheets =
        ledger.sheets().stream().filter(each -> each.day().equals(day)).toList();
    var summary = new PeriodUsageSummary(sheets);
    long seconds = summary.by(UsageKey::pool).getOrDefault("", UsageCounters.NONE).coreSeconds();
    BigDecimal dedicated = UsageReport.hours(seconds);
    BigDecimal desktops = UsageReport.hours(summary.total().coreSeconds() - seconds);
    return new Column(
        day.toString(),
        day.getDayOfMonth(),
        day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0,
        share(desktops, top),
        share(dedicated, top),
        "%s: %s core-hours on desktops, %s on dedicated hosts"
            .formatted(day, hours(desktops), hours(dedicated)));
  }

  private static Panel uses(String title, List<UsageReport.GroupUsage> uses, BigDecimal total) {
    var rows = new ArrayList<Row>();
    for (UsageReport.GroupUsage use : uses) {
      String lost = hours(use.lostCoreHours());
      rows.add(row(use.name(), use.coreHours(), total, lost, count(use.ownerReturns())));
    }
    return new Panel(title, rows);
  }

  private static Panel desktops(
      String title, UsageReport report, Predicate<DesktopStateTime> shown) {
    BigDecimal total = ObservedPool.sum(report.desktops(), DesktopStateTime::desktopHours);
    Map<String, BigDecimal> hours =
        report.desktops().stream()
            .filter(shown)
            .collect(
                Collectors.toMap(
                    each -> inPlainWords(each.state()),
                    DesktopStateTime::desktopHours,
                    BigDecimal::add));
    return new Panel(
        title,
        hours.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .map(each -> row(each.getKey(), each.getValue(), total))
            .toList());
  }

  private static Row row(String name, BigDecimal hours, BigDecimal total, String... more) {
    return new Row(TerminalWriter.escape(name), hours(hours), share(hours, total), List.of(more));
  }

  record Card(String figure, String label, String note) {}

  record Panel(String title, List<Row> rows) {}

  record Row(String name, String hours, String share, List<String> more) {}

  record Chart(String top, List<Column> columns) {}

  record Column(
      String day, int number, boolean weekend, String desktops, String dedicated, String words) {}
}
