package io.nightgrid.cli.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The report as one table for a spreadsheet, in which no name can be a formula. */
record CsvReportWriter(UsageReport report, List<Map<String, Object>> rows) {
  private static final String HEADER =
      "from,to,group,name,pool,core_hours,lost_core_hours,attempts,owner_returns,desktop_hours";

  /** The full-width forms start formulas in East Asian editions. */
  private static final Pattern FORMULA =
      Pattern.compile("\\s*[-=+@\\uff1d\\uff0b\\uff0d\\uff20]", Pattern.UNICODE_CHARACTER_CLASS);

  /** Spreadsheets that split lines at semicolons may not see our quotes. */
  private static final Pattern OTHER_SEPARATOR = Pattern.compile(";");

  static String of(UsageReport report) {
    return new CsvReportWriter(report, new ArrayList<>()).text();
  }

  private String text() {
    addUsageRows("total", List.of(report.total()));
    addUsageRows("team", report.teams());
    addUsageRows("user", report.users());
    addUsageRows("queue", report.queues());
    addUsageRows("pool", report.pools());
    addUsageRows("vo", report.vos());
    addUsageRows("day", report.days());
    for (UsageReport.EndReasonUsage ending : report.endings()) {
      addRow("ending", ending.reason())
          .putAll(Map.of("attempts", ending.attempts(), "lost_core_hours", ending.lostCoreHours()));
    }
    for (UsageReport.DesktopStateTime each : report.desktops()) {
      addRow(each.excluded() ? "excluded" : "lendable", each.state())
          .putAll(Map.of("pool", escapeFormula(each.pool()), "desktop_hours", each.desktopHours()));
    }
    report.observed().forEach(this::addObservedRows);
    List<String> columns = List.of(HEADER.split(",", -1));
    CsvSchema schema =
        CsvSchema.builder().addColumns(columns, CsvSchema.ColumnType.STRING).build().withHeader();
    try {
      return new CsvMapper().writer(schema).writeValueAsString(rows);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void addObservedRows(ObservedPool pool) {
    String name = escapeFormula(pool.pool());
    addRow("observed", "Idle")
        .putAll(
            Map.of(
                "pool",
                name,
                "core_hours",
                pool.lendableCoreHours(),
                "owner_returns",
                pool.ownerReturns()));
    addRow("observed", "Sleeping")
        .putAll(Map.of("pool", name, "core_hours", pool.sleepingCoreHours()));
    for (ObservedPool.Exclusion each : pool.excluded()) {
      addRow("observed", each.reason())
          .putAll(Map.of("pool", name, "core_hours", each.coreHours()));
    }
  }

  private void addUsageRows(String group, List<UsageReport.GroupUsage> usages) {
    for (UsageReport.GroupUsage usage : usages) {
      Map<String, Object> row = addRow(group, usage.name());
      row.put("core_hours", usage.coreHours());
      row.put("lost_core_hours", usage.lostCoreHours());
      row.put("attempts", usage.attempts());
      row.put("owner_returns", usage.ownerReturns());
    }
  }

  private Map<String, Object> addRow(String group, String name) {
    var row = new HashMap<String, Object>(Map.of("from", report.from(), "to", report.to()));
    row.put("group", group);
    row.put("name", escapeFormula(name));
    rows.add(row);
    return row;
  }

  private static String escapeFormula(String name) {
    String text = OTHER_SEPARATOR.matcher(TerminalWriter.escape(name)).replaceAll("\\\\u003b");
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
