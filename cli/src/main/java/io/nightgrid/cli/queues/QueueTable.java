package io.nightgrid.cli.queues;

import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.cli.inventory.UnfinishedJob;
import io.nightgrid.cli.terminal.AgeFormatter;
import io.nightgrid.cli.terminal.AnsiColor;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The table of queues, the highest priority first. Every job that hasn't ended is in one row. */
record QueueTable(List<Row> rows, Instant now) {
  static QueueTable read(SiteInventory inventory, Instant now) {
    List<QueueRules> queues = inventory.queues();
    var jobs = new TreeMap<String, List<UnfinishedJob>>();
    for (UnfinishedJob job : inventory.jobs()) {
      jobs.computeIfAbsent(job.queue(queues), name -> new ArrayList<>()).add(job);
    }
    var rows = new ArrayList<Row>();
    for (QueueRules queue : queues) {
      List<UnfinishedJob> own = Objects.requireNonNullElse(jobs.remove(queue.name()), List.of());
      rows.add(Row.of(queue, state(queue, now), own, now));
    }
    rows.sort(Comparator.comparingInt(Row::priority).reversed());
    jobs.forEach(
        (name, own) ->
            rows.add(Row.of(new QueueRules(name, 0, null, null, null), "Missing", own, now)));
    return new QueueTable(rows, now);
  }

  void print(TerminalWriter out) {
    var table =
        new TextTable(
            "NAME",
            "PRIORITY",
            "STATE",
            "CPU TIME",
            "RUN TIME",
            "MAX JOBS",
            "RUNNING",
            "CORES",
            "WAITING",
            "SUSPENDED",
            "LONGEST WAIT",
            "JOBS/USER",
            "RANKS/USER");
    for (Row row : rows) {
      table.row(
          row.name().isEmpty() ? "(none)" : row.name(),
          row.priority(),
          row.state().equals("Closing") && row.closesAt() != null
              ? "Closing in "
                  + AgeFormatter.of(Duration.between(now, Instant.parse(row.closesAt())))
              : row.state(),
          Objects.toString(row.maxCpuTime(), ""),
          Objects.toString(row.maxRunTime(), ""),
          Objects.toString(row.maxRunningJobs(), ""),
          row.running(),
          row.cores(),
          row.waiting(),
          row.suspended(),
          row.waiting() == 0 ? "" : AgeFormatter.of(Duration.ofSeconds(row.longestWaitSeconds())),
          Objects.toString(row.maxRunningJobsPerUser(), ""),
          Objects.toString(row.maxRanksPerUser(), ""));
    }
    table
        .colorColumn("STATE", state -> state.equals("Open") ? AnsiColor.PLAIN : AnsiColor.YELLOW)
        .print(out);
  }

  private static String state(QueueRules queue, Instant now) {
    if (queue.isClosed(now)) {
      return "Closed";
    }
    return queue.closesAt() == null ? "Open" : "Closing";
  }

  /** One queue, as {@code -o json} prints it. */
  record Row(
      String name,
      int priority,
      String state,
      @Nullable String closesAt,
      @Nullable String maxCpuTime,
      @Nullable String maxRunTime,
      @Nullable Integer maxRunningJobs,
      @Nullable Integer maxRunningJobsPerUser,
      @Nullable Integer maxRanksPerUser,
      int running,
      int cores,
      int waiting,
      int suspended,
      long longestWaitSeconds) {

    static Row of(QueueRules queue, String state, List<UnfinishedJob> jobs, Instant now) {
      List<UnfinishedJob> running = jobs.stream().filter(UnfinishedJob::running).toList();
      List<UnfinishedJob> waiting = jobs.stream().filter(UnfinishedJob::waiting).toList();
      return new Row(
          queue.name(),
          queue.priority(),
          state,
          queue.closesAt() == null ? null : queue.closesAt().toString(),
          queue.maxCpuTime() == null ? null : ApiValueFormat.of(queue.maxCpuTime()),
          queue.maxRunTime() == null ? null : ApiValueFormat.of(queue.maxRunTime()),
          queue.maxRunningJobs(),
          queue.perUser().runningJobs(),
          queue.perUser().ranks(),
          running.size(),
          running.stream().mapToInt(UnfinishedJob::ranks).sum(),
          waiting.size(),
          jobs.size() - running.size() - waiting.size(),
          waiting.stream()
              .mapToLong(job -> Duration.between(job.waitingSince(), now).toSeconds())
              .reduce(0, Math::max));
    }
  }
}
