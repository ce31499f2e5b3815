package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.supervisor.PodEvictionRules.Action;
import io.nightgrid.agent.supervisor.PodEvictionRules.Signal;
import io.nightgrid.agent.supervisor.ReportedPodState.Cause;
import io.nightgrid.agent.supervisor.ReportedPodState.Running;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pod that has been admitted and hasn't ended yet. Only the supervisor's thread uses it. */
final class SupervisedPod {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisedPod.class);

  /** logind delays a sleep for a minute, and the pod must be gone and reported by then. */
  private static final Duration GRACE_BEFORE_SLEEP = Duration.ofSeconds(50);

  private static final Cause STUCK =
      new Cause(
          EvictionReason.HOST_UNFIT,
          "The pod's processes or files can't be removed. Check the host's file servers and disk.");

  private final String name;
  private final RunOrder order;
  private final PodHandle run;
  private final ForwardOnlyClock clock;
  private PodEvictionRules rules;
  private Action enforced = Action.NONE;
  private boolean started;

  SupervisedPod(String name, RunOrder order, PodHandle run, Instant now) {
    this.name = name;
    this.order = order;
    this.run = run;
    this.clock = new ForwardOnlyClock(now, System.nanoTime());
    this.rules = PodEvictionRules.of(order, now);
  }

  RunOrder order() {
    return order;
  }

  /** Updates the pod's eviction rules, and returns the action that they require. */
  Action requiredAction(HostConditions conditions, @Nullable Duration deletionGrace) {
    Instant now = clock.read(conditions.now(), System.nanoTime());
    if (deletionGrace != null) {
      rules = rules.withDeletion(deletionGrace, now);
    }
    if (conditions.desktop()) {
      rules = rules.withPolicy(conditions.policy(), now);
    }
    HostAvailability host = rules.availability(conditions.readings(), conditions.now());
    if (host.urgent()) {
      return Action.of(Signal.KILL, host.evictionReason(), host.message());
    }
    if (!host.isIdle()) {
      rules = rules.withNotice(host, rules.slotLength(), now);
    }
    if (conditions.sleepRequestedAt().isPresent()) {
      rules = rules.withNotice(HostAvailability.SLEEPING, GRACE_BEFORE_SLEEP, now);
    }
    return rules.actionForDeadlines(now);
  }

  /** Sends each signal at most once, and none to a launcher that has ended by itself. */
  void enforce(Action action) {
    PodRunState state = run.state();
    boolean alive = state instanceof PodRunState.Preparing || state instanceof PodRunState.Running;
    if (!alive || action.signal().compareTo(enforced.signal()) <= 0) {
      return;
    }
    enforced = action;
    if (action.signal() == Signal.KILL) {
      run.kill();
    } else {
      run.terminate();
    }
    Cause cause = action.cause();
    String why = cause == null ? "It was deleted." : cause.message();
    LOG.info("Pod {}: {}. {}", name, action.signal(), why);
  }

  /** Returns nothing until the launcher has been started. */
  Optional<ReportedPodState> state(Instant now) {
    PodRunState state = run.state();
    if (state instanceof PodRunState.Finished end) {
      String failure = end.setupFailure();
      Cause cause = causeOf(end);
      LOG.info(
          "Pod {} ended with code {}. {}", name, end.exitCode(), failure == null ? "" : failure);
      return Optional.of(
          new ReportedPodState.Ended(rules.startedAt(), now, end.exitCode(), end.outcome(), cause));
    }
    if (state instanceof PodRunState.CleaningUp cleaning && cleaning.stuck()) {
      // The job must not wait for this host. The runtime quarantines the host, and keeps trying.
      LOG.warn("Pod {} is reported as ended, though it can't be cleared away yet", name);
      Cause cause = Objects.requireNonNullElse(enforced.cause(), STUCK);
      return Optional.of(
          new ReportedPodState.Ended(
              rules.startedAt(), now, PodRunState.Finished.KILLED, null, cause));
    }
    started |= state instanceof PodRunState.Running;
    return started ? Optional.of(new Running(rules.startedAt())) : Optional.empty();
  }

  private @Nullable Cause causeOf(PodRunState.Finished end) {
    if (end.setupFailure() != null) {
      return new Cause(EvictionReason.SETUP_FAILED, end.setupFailure());
    }
    return enforced.cause() == null && end.outOfMemory()
        ? new Cause(
            EvictionReason.OUT_OF_MEMORY,
            "The pod needed more memory than the host could spare. Set the job's memory per rank, so that it gets hosts with enough.")
        : enforced.cause();
  }
}
