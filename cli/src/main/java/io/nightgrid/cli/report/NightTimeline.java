package io.nightgrid.cli.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.scheduler.usage.AttemptUsageInterval;
import io.nightgrid.scheduler.usage.DailyUsageSheet;
import io.nightgrid.scheduler.usage.DailyUsageSheet.Opening;
import io.nightgrid.scheduler.usage.PeriodUsageSummary;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the page draws of the time from one noon to the next. Times are seconds since that noon, and
 * a name is given once and then referred to by its place in {@code names}.
 *
 * @param clockChange when the clocks change and by how much, if they do
 * @param openings pairs of times between which some pool was lending
 */
record NightTimeline(
    List<String> names, List<Long> clockChange, List<List<Long>> openings, List<Bar> bars) {

  /** Returns the parts of the runs and openings that lie in the night after that day. */
  private static NightTimeline after(
      LocalDate day, ZoneId zone, List<AttemptUsageInterval> runs, List<Opening> openings) {
    long begins = noon(day, zone);
    long ends = noon(day.plusDays(1), zone);
    var names = new LinkedHashMap<String, Integer>();
    List<Bar> bars =
        runs.stream()
            .filter(run -> run.from() < ends && (run.to() > begins || run.from() >= begins))
            .map(run -> Bar.of(run, begins, ends, names))
            .toList();
    ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochSecond(begins));
    return new NightTimeline(
        names.keySet().stream().map(TerminalWriter::escape).toList(),
        change == null || change.toEpochSecond() >= ends
            ? List.of()
            : List.of(change.toEpochSecond() - begins, change.getDuration().toSeconds()),
        openings.stream()
            .filter(open -> open.from() < ends && open.to() > begins)
            .map(open -> List.of(open.from() - begins, open.to() - begins))
            .toList(),
        bars);
  }

  private static long noon(LocalDate day, ZoneId zone) {
    return day.atTime(LocalTime.NOON).atZone(zone).toEpochSecond();
  }

  /**
   * Returns each night in which anything ran, by the day on which it begins. The attempts that the
   * ledger split at midnight are joined, and split at noon.
   */
  static SortedMap<LocalDate, NightTimeline> allIn(UsageLedgerExcerpt ledger) {
    var whole = new LinkedHashMap<String, AttemptUsageInterval>();
    ledger.sheets().stream()
        .flatMap(sheet -> sheet.runs().stream())
        .sorted(Comparator.comparingLong(AttemptUsageInterval::from))
        .forEach(run -> whole.merge(run.gang().id(), run, NightTimeline::joined));
    List<AttemptUsageInterval> runs = List.copyOf(whole.values());
    List<Opening> openings =
        ledger.sheets().stream().flatMap(sheet -> sheet.openings().stream()).toList();

    var nights = new TreeMap<LocalDate, NightTimeline>();
    ledger.sheets().stream()
        .flatMap(sheet -> Stream.of(sheet.day().minusDays(1), sheet.day()))
        .distinct()
        .forEach(day -> nights.put(day, after(day, ledger.zone(), runs, openings)));
    nights.values().removeIf(night -> night.bars().isEmpty());
    return nights;
  }

  /** Returns how many days have totals that their timelines no longer cover. */
  static long incompleteDays(UsageLedgerExcerpt ledger) {
    Map<LocalDate, Long> drawn = new TreeMap<>();
    for (DailyUsageSheet sheet : ledger.sheets()) {
      sheet.runs().forEach(run -> drawn.merge(sheet.day(), run.totals().coreSeconds(), Long::sum));
    }
    return new PeriodUsageSummary(ledger.sheets())
        .byDay().entrySet().stream()
            .filter(day -> drawn.getOrDefault(day.getKey(), 0L) < day.getValue().coreSeconds())
            .count();
  }

  private static AttemptUsageInterval joined(
      AttemptUsageInterval first, AttemptUsageInterval second) {
    return new AttemptUsageInterval(
        first.gang(),
        first.from(),
        second.to(),
        second.savedAt(),
        Stream.concat(first.checkpoints().stream(), second.checkpoints().stream()).toList(),
        second.end());
  }

  /**
   * One attempt on all its hosts. The page's script reads the fields in this order.
   *
   * @param lostFrom equal to {@code to} if nothing was lost in this night
   * @param ending names the empty text if the attempt went on
   * @param leftHost the host whose owner came back, or -1
   * @param checkpoints each as the time since the one before, or since {@code from}
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Bar(
      int job,
      int team,
      int pool,
      int attempt,
      int cores,
      long from,
      long to,
      long lostFrom,
      int ending,
      int leftHost,
      List<Integer> hosts,
      List<Long> checkpoints) {

    static Bar of(AttemptUsageInterval run, long begins, long ends, Map<String, Integer> names) {
      AttemptUsageInterval.Gang gang = run.gang();
      long from = Math.max(run.from(), begins);
      long to = Math.min(run.to(), ends);
      AttemptUsageInterval.End end = run.to() <= ends ? run.end() : null;
      var steps = new ArrayList<Long>();
      long last = from;
      for (long at : run.checkpoints()) {
        if (at >= from && at <= to) {
          steps.add(at - last);
          last = at;
        }
      }
      return new Bar(
          indexOf(gang.job(), names),
          indexOf(gang.heading().team(), names),
          indexOf(gang.heading().pool(), names),
          gang.attempt(),
          gang.cores(),
          from - begins,
          to - begins,
          Math.max(from, Math.min(to, run.to() - run.lostSeconds())) - begins,
          indexOf(end == null ? "" : ReportWording.inPlainWords(end.reason()), names),
          end == null || !end.ownerReturned()
              ? -1
              : indexOf(end.host() == null ? gang.hosts().get(0) : end.host(), names),
          gang.hosts().stream().map(host -> indexOf(host, names)).toList(),
          steps);
    }

    private static int indexOf(String name, Map<String, Integer> names) {
      return names.computeIfAbsent(name, any -> names.size());
    }
  }
}
