package io.nightgrid.cli.report;

import io.nightgrid.scheduler.usage.AttemptUsageInterval;
import io.nightgrid.scheduler.usage.DailyUsageSheet;
import io.nightgrid.scheduler.usage.PeriodUsageSummary;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Joins the attempts that the ledger split at midnight, and splits them at noon. */
final class NightTimelineBuilder {
  private NightTimelineBuilder() {}

  /** Returns each night in which anything ran, by the day on which it begins. */
  static SortedMap<LocalDate, NightTimeline> of(UsageLedgerExcerpt ledger) {
    var whole = new LinkedHashMap<String, AttemptUsageInterval>();
    ledger.sheets().stream()
        .flatMap(sheet -> sheet.runs().stream())
        .sorted(Comparator.comparingLong(AttemptUsageInterval::from))
        .forEach(run -> whole.merge(run.gang().id(), run, NightTimelineBuilder::joined));
    List<AttemptUsageInterval> runs = List.copyOf(whole.values());
    List<DailyUsageSheet.Opening> openings =
        ledger.sheets().stream().flatMap(sheet -> sheet.openings().stream()).toList();

    var nights = new TreeMap<LocalDate, NightTimeline>();
    ledger.sheets().stream()
        .flatMap(sheet -> Stream.of(sheet.day().minusDays(1), sheet.day()))
        .distinct()
        .forEach(day -> nights.put(day, NightTimeline.after(day, ledger.zone(), runs, openings)));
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
}
