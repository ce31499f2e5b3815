package io.nightgrid.cli.report;

import io.nightgrid.cli.report.UsageReport.DesktopStateTime;
import io.nightgrid.cli.report.UsageReport.EndReasonUsage;
import io.nightgrid.cli.report.UsageReport.GroupUsage;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The report for a terminal. */
final class TextReportWriter {
  private TextReportWriter() {}

  static void print(UsageReport report, boolean withDays, TerminalWriter out) {
    out.line(
        "Usage from %s to %s in %s, as recorded at %s"
            .formatted(report.from(), report.to(), report.timeZone(), report.asOf()));
    if (report.teams().isEmpty() && report.desktops().isEmpty()) {
      out.line("Nothing is recorded for these days.");
      return;
    }
    GroupUsage total = report.total();
    out.line(
        "Core-hours: %s, of which on desktops %s and lost %s (%s). Owner returns: %s."
            .formatted(
                ReportNumberFormatter.hours(total.coreHours()),
                ReportNumberFormatter.hours(report.desktopCoreHours()),
                ReportNumberFormatter.hours(total.lostCoreHours()),
                ReportNumberFormatter.share(total.lostCoreHours(), total.coreHours()),
                ReportNumberFormatter.count(total.ownerReturns())));
    uses("TEAM", report.teams(), total, out);
    uses("QUEUE", report.queues(), total, out);
    uses("POOL", report.pools(), total, out);
    uses("VO", report.vos(), total, out);
    uses("DAY", withDays ? report.days() : List.of(), total, out);
    endings(report.endings(), out);
    desktops(report.desktops(), out);
  }

  private static void uses(
      String heading, List<GroupUsage> uses, GroupUsage total, TerminalWriter out) {
    var table = new TextTable(heading, "CORE-HOURS", "SHARE", "LOST", "ATTEMPTS", "OWNER RETURNS");
    for (GroupUsage use : uses) {
      table.row(
          use.name(),
          ReportNumberFormatter.hours(use.coreHours()),
          ReportNumberFormatter.share(use.coreHours(), total.coreHours()),
          ReportNumberFormatter.hours(use.lostCoreHours()),
          ReportNumberFormatter.count(use.attempts()),
          ReportNumberFormatter.count(use.ownerReturns()));
    }
    print(table, uses, out);
  }

  private static void endings(List<EndReasonUsage> endings, TerminalWriter out) {
    var table = new TextTable("ENDED BY", "ATTEMPTS", "LOST CORE-HOURS");
    for (EndReasonUsage loss : endings) {
      table.row(
          loss.reason(),
          ReportNumberFormatter.count(loss.attempts()),
          ReportNumberFormatter.hours(loss.lostCoreHours()));
    }
    print(table, endings, out);
  }

  private static void desktops(List<DesktopStateTime> presences, TerminalWriter out) {
    Map<String, BigDecimal> byPool =
        presences.stream()
            .collect(
                Collectors.toMap(
                    DesktopStateTime::pool, DesktopStateTime::desktopHours, BigDecimal::add));
    var table =
        new TextTable("POOL", "DESKTOPS WERE", "EXCLUDED", "DESKTOP-HOURS", "SHARE", "MEANING");
    for (DesktopStateTime each : presences) {
      table.row(
          each.pool(),
          each.state(),
          each.excluded() ? "yes" : "no",
          ReportNumberFormatter.hours(each.desktopHours()),
          ReportNumberFormatter.share(
              each.desktopHours(), byPool.getOrDefault(each.pool(), BigDecimal.ZERO)),
          ReportLegend.of(each.state()));
    }
    print(table, presences, out);
  }

  private static void print(TextTable table, List<?> rows, TerminalWriter out) {
    if (!rows.isEmpty()) {
      out.line("");
      table.print(out);
    }
  }
}
