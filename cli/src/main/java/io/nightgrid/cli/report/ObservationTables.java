package io.nightgrid.cli.report;

import static io.nightgrid.cli.report.ObservedPool.sum;
import static io.nightgrid.cli.report.ReportWording.count;
import static io.nightgrid.cli.report.ReportWording.hours;
import static io.nightgrid.cli.report.ReportWording.inPlainWords;
import static io.nightgrid.cli.report.ReportWording.share;
import static java.util.stream.Collectors.toMap;

import io.nightgrid.cli.report.HtmlPanelBuilder.Card;
import io.nightgrid.cli.report.HtmlPanelBuilder.Row;
import io.nightgrid.cli.report.ObservedPool.Exclusion;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import io.nightgrid.scheduler.usage.PoolObservation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Words the figures of a pool that observes, in the same way for the terminal and the page. */
record ObservationTables(
    String pool, List<Answer> answers, List<Row> exclusions, boolean anyExclusion) {
  record Answer(String question, String answer) {}

  static ObservationTables of(ObservedPool pool) {
    var answers = new ArrayList<Answer>();
    answers.add(new Answer("Hours observed in its window", hours(pool.hours())));
    if (pool.withheldHours().signum() > 0) {
      String why = "Hours left out for privacy, as fewer than %d desktops answered";
      answers.add(
          new Answer(why.formatted(PoolObservation.MIN_DESKTOPS), hours(pool.withheldHours())));
    }
    if (pool.hours().signum() > 0) {
      answers.addAll(figures(pool));
    }
    List<Row> exclusions =
        pool.excluded().stream()
            .map(
                each ->
                    new Row(
                        name(each),
                        hours(each.coreHours()),
                        share(each.coreHours(), pool.allCoreHours()),
                        List.of()))
            .toList();
    return new ObservationTables(
        TerminalWriter.escape(pool.pool()), answers, exclusions, !exclusions.isEmpty());
  }

  /** Returns the four answers for the whole site, unless no pool has figures. */
  static List<Card> cards(List<ObservedPool> pools) {
    if (sum(pools, ObservedPool::hours).signum() == 0) {
      return List.of();
    }
    long returns = pools.stream().mapToLong(ObservedPool::ownerReturns).sum();
    Optional<Map.Entry<String, BigDecimal>> most = criterionThatExcludedMost(pools);
    return List.of(
        new Card(
            hours(sum(pools, ObservedPool::lendableCoreHours)),
            "core-hours could have been lent",
            "Up to %s more from desktops that slept"
                .formatted(hours(sum(pools, ObservedPool::sleepingCoreHours)))),
        new Card(
            sum(pools, ObservedPool::gangs).toPlainString(),
            "gangs of %d ranks fit at once".formatted(PoolObservation.GANG_RANKS),
            "On average. Up to %s with those woken"
                .formatted(sum(pools, ObservedPool::gangsIfWoken))),
        new Card(
            hours(most.map(Map.Entry::getValue).orElse(BigDecimal.ZERO)),
            "core-hours excluded by " + most.map(Map.Entry::getKey).orElse("any criterion"),
            "No criterion excluded more"),
        new Card(
            count(returns),
            returns == 1 ? "interruption by an owner" : "interruptions by owners",
            "Hours that a gang runs between two: " + hoursBetweenReturns(pools, returns)));
  }

  void print(TerminalWriter out) {
    var table = new TextTable("OBSERVED IN POOL " + pool, "ANSWER");
    answers.forEach(each -> table.row(each.question(), each.answer()));
    out.line("");
    table.print(out);
    if (anyExclusion) {
      var excluded = new TextTable("NOT LENDABLE IN POOL " + pool, "CORE-HOURS", "SHARE");
      exclusions.forEach(each -> excluded.row(each.name(), each.hours(), each.share()));
      out.line("");
      excluded.print(out);
    }
  }

  private static List<Answer> figures(ObservedPool pool) {
    List<ObservedPool> alone = List.of(pool);
    return List.of(
        new Answer("Core-hours that could have been lent", hours(pool.lendableCoreHours())),
        new Answer(
            "Their share of all core-hours", share(pool.lendableCoreHours(), pool.allCoreHours())),
        new Answer(
            "Further core-hours, at most, with sleeping desktops woken",
            hours(pool.sleepingCoreHours())),
        new Answer(
            "Gangs of %d ranks that fit at once, on average".formatted(pool.gangRanks()),
            pool.gangs().toPlainString()),
        new Answer("The same with sleeping desktops woken", pool.gangsIfWoken().toPlainString()),
        new Answer(
            "The same again if all were of one machine type",
            pool.gangsIfWokenAndOfOneType().toPlainString()),
        new Answer(
            "Criterion that excluded the most",
            criterionThatExcludedMost(alone).map(Map.Entry::getKey).orElse("none")),
        new Answer("Times that an owner would have interrupted", count(pool.ownerReturns())),
        new Answer(
            "Hours that a gang would run between two of those",
            hoursBetweenReturns(alone, pool.ownerReturns())),
        new Answer("Other interruptions", count(pool.otherInterruptions())));
  }

  private static Optional<Map.Entry<String, BigDecimal>> criterionThatExcludedMost(
      List<ObservedPool> pools) {
    return pools.stream()
        .flatMap(pool -> pool.excluded().stream())
        .filter(each -> !each.criterion().isEmpty())
        .collect(toMap(Exclusion::criterion, Exclusion::coreHours, BigDecimal::add))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue());
  }

  /** With every desktop at work, each return ends one gang's attempt. */
  private static String hoursBetweenReturns(List<ObservedPool> pools, long returns) {
    BigDecimal gangHours = sum(pools, ObservedPool::gangHoursIfWoken);
    return returns == 0 || gangHours.signum() == 0
        ? "not known"
        : hours(gangHours.divide(BigDecimal.valueOf(returns), MathContext.DECIMAL32));
  }

  private static String name(Exclusion exclusion) {
    String reason = TerminalWriter.escape(inPlainWords(exclusion.reason()));
    return exclusion.criterion().isEmpty() ? reason : reason + " (" + exclusion.criterion() + ")";
  }
}
