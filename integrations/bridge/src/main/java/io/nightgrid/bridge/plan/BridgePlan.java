package io.nightgrid.bridge.plan;

import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.line.OptInScript;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What one pass does. It is a pure function of a snapshot. Both maps go by the batch job's id.
 *
 * @param passedOver why each waiting job that has opted in is not borrowed
 */
public record BridgePlan(Map<String, List<BridgeStep>> steps, Map<String, String> passedOver) {
  public static BridgePlan of(BridgeConfig config, BridgeSnapshot seen) {
    var plan = new BridgePlan(new LinkedHashMap<>(), new LinkedHashMap<>());
    for (Loan loan : seen.loans().values()) {
      plan.steps.put(loan.jobId(), LoanLifecycle.next(config, seen, loan));
    }
    for (DesktopRun run : seen.runs().values()) {
      plan.steps.putIfAbsent(run.jobId(), List.of(new BridgeStep.DeleteRun(run.name())));
    }
    plan.steps.values().removeIf(List::isEmpty);
    plan.borrow(config, seen);
    return plan;
  }

  /** Says whether the config covers a waiting job, so that its script is worth reading. */
  public static boolean isCovered(BridgeConfig config, QueuedJob job) {
    return job.state() == QueuedJob.State.PENDING
        && job.eligibleAt() != null
        && !job.user().equals("root")
        && config.partitions().containsAll(List.of(job.partition().split(",", -1)))
        && (config.users().isEmpty() || config.users().contains(job.user()))
        && (config.accounts().isEmpty() || config.accounts().contains(job.account()));
  }

  private void borrow(BridgeConfig config, BridgeSnapshot seen) {
    FreeDesktops free = seen.free();
    int loansLeft = config.maxJobs();
    for (Loan loan : seen.loans().values()) {
      loansLeft -= loan.phase() == Loan.Phase.RETURNED ? 0 : 1;
      free = withoutReservedFor(free, loan, seen);
    }
    for (QueuedJob job : seen.jobs().values()) {
      OptInScript script = seen.scripts().get(job.id());
      if (script == null
          || !script.optedIn()
          || !isCovered(config, job)
          || steps.containsKey(job.id())) {
        continue;
      }
      Optional<FreeDesktops> left =
          free.without(job.size().ranks(), job.size().memoryPerRankBytes());
      Optional<String> why =
          Optional.ofNullable(job.obstacle())
              .or(() -> script.obstacleWith(seen.solvers()))
              .or(() -> whyNotNow(config.times(), seen, job));
      if (why.isPresent() || left.isEmpty() || loansLeft <= 0) {
        passedOver.put(
            job.id(),
            why.orElse(loansLeft <= 0 ? "maxJobs are borrowed" : "too few desktops are free"));
      } else {
        steps.put(
            job.id(),
            List.of(new BridgeStep.SaveLoan(loanOf(job, seen)), new BridgeStep.Move(job)));
        free = left.get();
        loansLeft--;
      }
    }
  }

  /** A job that has yet to ask for its desktops is not among the DynaJobs that wait. */
  private static FreeDesktops withoutReservedFor(
      FreeDesktops free, Loan loan, BridgeSnapshot seen) {
    DesktopRun run = seen.runs().get(loan.jobId());
    QueuedJob job = seen.jobs().get(loan.jobId());
    return loan.phase() == Loan.Phase.BORROWED
            && job != null
            && (run == null || run.suspendRequested())
        ? free.without(loan.ranks(), job.size().memoryPerRankBytes()).orElse(free)
        : free;
  }

  private static Optional<String> whyNotNow(
      BridgeConfig.Times times, BridgeSnapshot seen, QueuedJob job) {
    Instant now = seen.now();
    Duration limit = job.size().timeLimit();
    if (limit != null && limit.compareTo(times.stopMargin().multipliedBy(2)) < 0) {
      return Optional.of("its time limit is less than twice stopMargin");
    }
    if (Objects.requireNonNull(job.eligibleAt()).plus(times.minWait()).isAfter(now)) {
      return Optional.of("it has not waited for minWait");
    }
    Instant start = job.startAt();
    if (start != null && start.isAfter(now) && start.isBefore(now.plus(times.minRun()))) {
      return Optional.of("the cluster expects to start it within minRun");
    }
    return whyNotAgain(seen, job)
        .or(
            () ->
                seen.free().isLending()
                    ? Optional.empty()
                    : Optional.of("no pool lends desktops for minRun"));
  }

  private static Optional<String> whyNotAgain(BridgeSnapshot seen, QueuedJob job) {
    Loan earlier = seen.loans().get(job.id());
    DesktopRun run = seen.runs().get(job.id());
    if (earlier != null && earlier.notBefore().isAfter(seen.now())) {
      return Optional.of("it was handed back, as " + earlier.reason());
    }
    return run != null && run.state() == DesktopRun.State.ENDED && run.exitCode() == null
        ? Optional.of("it can't go on on desktops: " + run.message())
        : Optional.empty();
  }

  private static Loan loanOf(QueuedJob job, BridgeSnapshot seen) {
    Loan earlier = seen.loans().get(job.id());
    DesktopRun run = seen.runs().get(job.id());
    QueuePlace home = earlier == null ? job.place() : job.place().withMaxNodesOf(earlier.home());
    return Loan.of(job, home, run == null ? 0 : run.checkpoint(), seen.now());
  }
}
