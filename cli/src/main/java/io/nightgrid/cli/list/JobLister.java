package io.nightgrid.cli.list;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobWatch;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.terminal.AnsiColor;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prints the jobs as they are, and then, if asked to, as they change. */
final class JobLister implements JobWatch.Listener {
  private final JobTableColumns columns;
  private final boolean headers;
  private final JobPrinter printer;
  private final TerminalWriter err;
  private final TextTable table;
  private final Map<String, DynaJobView> shown = new HashMap<>();

  JobLister(JobTableColumns columns, boolean headers, JobPrinter printer, TerminalWriter err) {
    this.columns = columns;
    this.headers = headers;
    this.printer = printer;
    this.err = err;
    this.table = headers ? columns.table() : columns.table().withoutHeader();
  }

  ExitCode run(JobQuery query, boolean watch) throws InterruptedException {
    List<DynaJobView> jobs = query.names().isEmpty() ? query.listCached() : query.list();
    if (watch) {
      JobTableColumns.leaveRoomForChanges(table);
    }
    if (watch && !printer.isText()) {
      jobs.forEach(this::printAsData);
    } else if (!jobs.isEmpty() || query.names().isEmpty()) {
      printer.print(jobs, query.names().size() == 1, out -> printTable(query, jobs));
    }
    List<String> missing = query.missingFrom(jobs);
    missing.forEach(error -> err.line(AnsiColor.RED, "error: " + error));
    if (!missing.isEmpty()) {
      return ExitCode.REFUSED;
    }
    if (watch) {
      jobs.forEach(job -> shown.put(job.uid(), job));
      new JobWatch(query, this, err::line).follow(jobs);
    }
    return ExitCode.OK;
  }

  @Override
  public void changed(DynaJobView job) {
    DynaJobView before = shown.put(job.uid(), job);
    if (!printer.isText()) {
      printAsData(job);
    } else if (before == null || !columns.changeKey(before).equals(columns.changeKey(job))) {
      table.row(columns.row(job, job.phase())).print(printer.out());
      if (job.hasEnded()) {
        printSweeps(shown.values().stream().filter(other -> inOneSweep(job, other)).toList());
      }
    }
  }

  @Override
  public void deleted(DynaJobView job) {
    shown.remove(job.uid());
    if (printer.isText()) {
      table.row(columns.row(job, "Deleted")).print(printer.out());
    }
  }

  @Override
  public boolean isDone() {
    return printer.out().isClosed();
  }

  private void printTable(JobQuery query, List<DynaJobView> jobs) {
    if (jobs.isEmpty()) {
      err.line("No jobs " + query.describeScope() + ".");
      return;
    }
    jobs.forEach(job -> table.row(columns.row(job, job.phase())));
    table.print(printer.out());
    printSweeps(jobs);
  }

  private void printSweeps(List<DynaJobView> jobs) {
    List<String> summaries = SweepSummarizer.summaries(jobs, columns.withNamespace());
    if (headers && !summaries.isEmpty()) {
      printer.out().line("");
      printer.out().lines(summaries.stream());
    }
  }

  private void printAsData(DynaJobView job) {
    if (printer.output().format() == OutputOption.Format.YAML) {
      printer.out().line("---");
    }
    printer.print(List.of(job), true, out -> {});
  }

  private static boolean inOneSweep(DynaJobView one, DynaJobView other) {
    return one.sweep().equals(other.sweep()) && one.namespace().equals(other.namespace());
  }
}
