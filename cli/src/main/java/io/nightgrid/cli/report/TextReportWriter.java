package io.nightgrid.cli.report;

import static io.nightgrid.cli.report.ReportWording.count;
import static io.nightgrid.cli.report.ReportWording.hours;
import static io.nightgrid.cli.report.ReportWording.share;

import io.nightgrid.cli.report.UsageReport.DesktopStateTime;
import io.nightgrid.cli.report.UsageReport.EndReasonUsage;
import io.nightgrid.cli.report.UsageReport.GroupUsage;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;

/** The report for a terminal. */
record TextReportWriter(UsageReport report, TerminalWriter out) {
  void print(boolean withDays) {
    out.line(
        "Usage from %s to %s in %s, as recorded at %s"
            .formatted(report.from(), report.to(), report.timeZone(), report.asOf()));
    if (!report.onlyObserved()) {
      printUsage(withDays);
    }
    report.observed().forEach(pool -> ObservationTables.of(pool).print(out));
  }

  private void printUsage(boolean withDays) {
    if (report.teams().isEmpty() && report.desktops().isEmpty()) {
      out.line("Nothing is recorded for these days.");
      return;
    }
    GroupUsage total = report.total();
    out.line(
        "Core-hours: %s, of which on desktops %s and lost %s (%s). Owner returns: %s."
            .formatted(
                hours(total.coreHours()),
                hours(report.desktopCoreHours()),
                hours(total.lostCoreHours()),
                share(total.lostCoreHours(), total.coreHours()),
                count(total.ownerReturns())));
    printGroups("TEAM", report.teams());
    printGroups("USER", report.users());
    printGroups("QUEUE", report.queues());
    printGroups("POOL", report.pools());
    printGroups("VO", report.vos());
    printGroups("DAY", withDays ? report.days() : List.of());
    printEndings(report.endings());
    printDesktops(report.desktops());
  }

  private void printGroups(String heading, List<GroupUsage> groups) {
    var table = new TextTable(heading, "CORE-HOURS", "SHARE", "LOST", "ATTEMPTS", "OWNER RETURNS");
    for (GroupUsage group : groups) {
      table.row(
          group.name(),
          hours(group.coreHours()),
          share(group.coreHours(), report.total().coreHours()),
          hours(group.lostCoreHours()),
          count(group.attempts()),
          count(group.ownerReturns()));
    }
    print(table, groups);
  }

  private void printEndings(List<EndReasonUsage> endings) {
    var table = new TextTable("ENDED BY", "ATTEMPTS", "LOST CORE-HOURS");
    for (EndReasonUsage ending : endings) {
      table.row(ending.reason(), count(ending.attempts()), hours(ending.lostCoreHours()));
    }
    print(table, endings);
  }

  private void printDesktops(List<DesktopStateTime> stateTimes) {
    var byPool = new HashMap<String, BigDecimal>();
    stateTimes.forEach(each -> byPool.merge(each.pool(), each.desktopHours(), BigDecimal::add));
    var table =
        new TextTable("POOL", "DESKTOPS WERE", "EXCLUDED", "DESKTOP-HOURS", "SHARE", "MEANING");
    for (DesktopStateTime each : stateTimes) {
      table.row(
          each.pool(),
          each.state(),
          each.excluded() ? "yes" : "no",
          hours(each.desktopHours()),
          share(each.desktopHours(), byPool.getOrDefault(each.pool(), BigDecimal.ZERO)),
          ReportWording.inPlainWords(each.state()));
    }
    print(table, stateTimes);
  }

  private void print(TextTable table, List<?> rows) {
    if (!rows.isEmpty()) {
      out.line("");
      table.print(out);
    }
  }
}
