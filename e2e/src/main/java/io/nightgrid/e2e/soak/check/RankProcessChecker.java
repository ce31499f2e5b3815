package io.nightgrid.e2e.soak.check;

import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.e2e.soak.cluster.SoakTestHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks where, when and as whom the solvers' ranks run, as the kernel shows them. */
final class RankProcessChecker {
  /** For a kill to take effect, on a machine that the whole cluster shares. */
  private static final Duration KILL_GRACE = Duration.ofSeconds(2);

  /** A silent host is given up after 30 seconds. */
  private static final Duration PARTIAL_GANG_GRACE = Duration.ofSeconds(45);

  private final SoakCluster cluster;
  private final Function<SoakTestHost, Instant> closes;
  private final ViolationLog violations;
  private final GracePeriodFilter besideOwner = new GracePeriodFilter(KILL_GRACE);
  private final GracePeriodFilter pastClose = new GracePeriodFilter(KILL_GRACE);
  private final GracePeriodFilter partial = new GracePeriodFilter(PARTIAL_GANG_GRACE);

  RankProcessChecker(
      SoakCluster cluster, Function<SoakTestHost, Instant> closes, ViolationLog violations) {
    this.cluster = cluster;
    this.closes = closes;
    this.violations = violations;
  }

  void check() {
    Instant now = Instant.now();
    List<ObservedProcess> ranks = cluster.ranks();
    besideOwner
        .overdue(on(ranks, SoakTestHost::inUse), now)
        .forEach(
            gang -> violations.add(CheckedPromise.OWNER_COMES_FIRST, gang + " beside its owner"));
    pastClose
        .overdue(on(ranks, host -> closes.apply(host).isBefore(now)), now)
        .forEach(
            gang -> violations.add(CheckedPromise.GONE_BY_THE_CLOSE, gang + " after the close"));
    partial
        .overdue(partialGangs(ranks), now)
        .forEach(gang -> violations.add(CheckedPromise.ALL_RANKS_OR_NONE, gang + " runs in part"));
    ranks.stream()
        .filter(rank -> !rank.belongsToAJob())
        .map(rank -> "%s runs as user %d".formatted(rank.gang(), rank.user()))
        .forEach(finding -> violations.add(CheckedPromise.ONLY_GRANTED_USERS, finding));
    checkAlike(
        ranks, host -> host.agentHost().spec().machineType(), CheckedPromise.ONE_MACHINE_TYPE);
    checkAlike(ranks, SoakTestHost::pool, CheckedPromise.ONE_POOL);
  }

  private void checkAlike(
      List<ObservedProcess> ranks, Function<SoakTestHost, String> trait, CheckedPromise promise) {
    ranks.stream()
        .collect(
            Collectors.groupingBy(
                rank -> String.valueOf(rank.gang()),
                Collectors.mapping(rank -> trait.apply(cluster.hostOf(rank)), Collectors.toSet())))
        .forEach(
            (gang, traits) -> {
              if (traits.size() > 1) {
                violations.add(promise, gang + " runs on " + traits);
              }
            });
  }

  private Stream<String> on(List<ObservedProcess> ranks, Predicate<SoakTestHost> offLimits) {
    return ranks.stream()
        .filter(rank -> cluster.hostOf(rank).agentHost().isDesktop())
        .filter(rank -> offLimits.test(cluster.hostOf(rank)))
        .map(rank -> "%s runs on %s".formatted(rank.gang(), cluster.hostOf(rank)));
  }

  private static Stream<String> partialGangs(List<ObservedProcess> ranks) {
    return ranks.stream()
        .flatMap(rank -> Stream.ofNullable(rank.gang()))
        .collect(Collectors.groupingBy(gang -> gang, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(gang -> gang.getValue() < gang.getKey().size())
        .map(gang -> gang.getKey().toString());
  }
}
