package io.nightgrid.cli.report;

import io.nightgrid.cli.users.UserDirectory;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.usage.PeriodUsageSummary;
import io.nightgrid.scheduler.usage.UsageCounters;
import io.nightgrid.scheduler.usage.UsageKey;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A report's numbers, which every format shows and {@code -o json} prints. Largest come first. */
record UsageReport(
    String from,
    String to,
    String timeZone,
    String asOf,
    GroupUsage total,
    List<GroupUsage> teams,
    List<GroupUsage> users,
    List<GroupUsage> queues,
    List<GroupUsage> pools,
    List<GroupUsage> vos,
    List<GroupUsage> days,
    List<EndReasonUsage> endings,
    List<DesktopStateTime> desktops,
    List<ObservedPool> observed) {
  static final String DEDICATED = "(dedicated)";

  static UsageReport of(UsageLedgerExcerpt ledger, UserDirectory users) {
    var summary = new PeriodUsageSummary(ledger.sheets());
    users.lookUp(
        ledger.sheets().stream()
            .flatMap(sheet -> sheet.lines().stream())
            .map(line -> line.heading().user())
            .toList());
    return new UsageReport(
        ledger.period().first().toString(),
        ledger.period().last().toString(),
        ledger.zone().equals(ZoneOffset.UTC) ? "UTC" : ledger.zone().getId(),
        ledger.asOf().toString(),
        GroupUsage.of("total", summary.total()),
        ranked(summary.by(UsageKey::team), ""),
        ranked(
            summary.by(key -> key.user() == 0 ? "" : users.nameOf(key.user())), "(not recorded)"),
        ranked(summary.by(UsageKey::queue), "(none)"),
        ranked(summary.by(UsageKey::pool), DEDICATED),
        ranked(summary.by(UsageKey::vo), "(local)"),
        summary.byDay().entrySet().stream()
            .map(day -> GroupUsage.of(day.getKey().toString(), day.getValue()))
            .toList(),
        summary.byTerminationReason().entrySet().stream()
            .map(each -> EndReasonUsage.of(each.getKey(), each.getValue()))
            .sorted(
                Comparator.comparing(EndReasonUsage::lostCoreHours)
                    .thenComparing(EndReasonUsage::attempts)
                    .reversed())
            .toList(),
        stateTimes(summary.desktopSeconds()),
        summary.observed().entrySet().stream()
            .map(each -> ObservedPool.of(each.getKey(), each.getValue()))
            .toList());
  }

  /** With four decimals, a single second doesn't round to zero. */
  static BigDecimal hours(long seconds) {
    return BigDecimal.valueOf(seconds).divide(BigDecimal.valueOf(3600), 4, RoundingMode.HALF_UP);
  }

  /** Says whether pools have observed, and nothing has run or been lent. */
  boolean onlyObserved() {
    return !observed.isEmpty() && teams.isEmpty() && desktops.isEmpty();
  }

  BigDecimal desktopCoreHours() {
    return pools.stream()
        .filter(pool -> !pool.name().equals(DEDICATED))
        .map(GroupUsage::coreHours)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static List<GroupUsage> ranked(
      Map<String, UsageCounters> countersByName, String nameOfNone) {
    var all = new ArrayList<GroupUsage>();
    countersByName.forEach(
        (name, counters) -> all.add(GroupUsage.of(name.isEmpty() ? nameOfNone : name, counters)));
    all.sort(Comparator.comparing(GroupUsage::coreHours).reversed());
    return all;
  }

  private static List<DesktopStateTime> stateTimes(Map<String, Map<String, Long>> secondsByPool) {
    var all = new ArrayList<DesktopStateTime>();
    secondsByPool.forEach(
        (pool, states) ->
            states.forEach((state, seconds) -> all.add(DesktopStateTime.of(pool, state, seconds))));
    all.sort(
        Comparator.comparing(DesktopStateTime::pool)
            .thenComparing(DesktopStateTime::excluded)
            .thenComparing(DesktopStateTime::desktopHours, Comparator.reverseOrder()));
    return all;
  }

  /** What one team, user, queue, pool, VO or day has used. */
  record GroupUsage(
      String name,
      BigDecimal coreHours,
      BigDecimal lostCoreHours,
      long attempts,
      long ownerReturns) {
    static GroupUsage of(String name, UsageCounters counters) {
      return new GroupUsage(
          name,
          hours(counters.coreSeconds()),
          hours(counters.lostCoreSeconds()),
          counters.attempts(),
          counters.ownerReturns());
    }
  }

  /** The attempts that ended for one reason. */
  record EndReasonUsage(String reason, long attempts, BigDecimal lostCoreHours) {
    static EndReasonUsage of(String reason, UsageCounters counters) {
      return new EndReasonUsage(reason, counters.attempts(), hours(counters.lostCoreSeconds()));
    }
  }

  /**
   * The time that a lending pool's desktops spent in one state.
   *
   * @param excluded whether the state is a reason why they could not be lent
   */
  record DesktopStateTime(String pool, String state, boolean excluded, BigDecimal desktopHours) {
    static DesktopStateTime of(String pool, String state, long seconds) {
      boolean fit =
          ApiValueFormat.parse(DesktopState.class, state).filter(DesktopState::fit).isPresent();
      return new DesktopStateTime(pool, state, !fit, hours(seconds));
    }
  }
}
