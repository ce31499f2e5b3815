package io.nightgrid.guard.service;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuestReport;
import io.nightgrid.protocol.guard.GuestStopCause;
import io.nightgrid.protocol.policy.DesktopPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when the virtual machine must be off. Nothing that the guest says outweighs input. */
final class GuestSchedule {
  /**
   * Holds even in a pool that asks for less, so the guest doesn't start at each pause in typing.
   */
  private static final Duration MIN_IDLE = Duration.ofSeconds(10);

  private static final Duration IDLE_WITH_NOBODY_LOGGED_IN = Duration.ofMinutes(2);
  private static final Duration IDLE_WITHOUT_POLICY = Duration.ofMinutes(1);

  /** Only the agent can fetch the policy, so it runs briefly also when no job could. */
  private static final Duration CHECK_IN_EVERY = Duration.ofHours(1);

  private static final Duration CHECK_IN_LENGTH = Duration.ofMinutes(1);
  private static final Duration TIME_TO_CHECKPOINT = Duration.ofMinutes(15);

  private @Nullable Long answeringSince;
  private @Nullable Long checkedInAt;
  private @Nullable Long unfitSince;

  /** Takes the agent's latest answer if it runs, and a timer that is never set back. */
  Optional<GuestStopCause> whyOff(
      GuardReading desktop,
      @Nullable DesktopPolicy policy,
      Optional<GuestReport> guest,
      Instant now,
      long nanos) {
    answeringSince = since(guest.isPresent(), answeringSince, nanos);
    if (hasLasted(answeringSince, CHECK_IN_LENGTH, nanos)) {
      checkedInAt = nanos;
    }
    boolean hasJob = guest.filter(GuestReport::hasJob).isPresent();
    boolean checksIn =
        !hasJob && (checkedInAt == null || hasLasted(checkedInAt, CHECK_IN_EVERY, nanos));
    Optional<GuestStopCause> cause = cause(desktop, policy, checksIn, now);
    unfitSince = since(cause.isPresent(), unfitSince, nanos);
    boolean maySave = hasJob && !hasLasted(unfitSince, TIME_TO_CHECKPOINT, nanos);
    return cause.filter(each -> !(each.allowsCheckpoint() && maySave));
  }

  private static Optional<GuestStopCause> cause(
      GuardReading desktop, @Nullable DesktopPolicy policy, boolean checksIn, Instant now) {
    long reserve = policy == null ? 0 : policy.criteria().reserveMemoryBytes();
    if (Duration.ofMillis(desktop.idleMillis()).compareTo(minIdle(desktop, policy)) < 0) {
      return Optional.of(GuestStopCause.OWNER_ACTIVE);
    } else if (desktop.resources().availableMemoryBytes() < reserve) {
      return Optional.of(GuestStopCause.LOW_MEMORY);
    } else if (!checksIn && desktop.preferences().isPaused(now)) {
      return Optional.of(GuestStopCause.PAUSED);
    } else if (!checksIn && !desktop.forbiddenPrograms().isEmpty()) {
      return Optional.of(GuestStopCause.FORBIDDEN_PROGRAM);
    } else if (desktop.resources().onBattery()) {
      return Optional.of(GuestStopCause.ON_BATTERY);
    }
    boolean open = policy != null && isOpenOrObserved(desktop.preferences().narrow(policy), now);
    return open || checksIn ? Optional.empty() : Optional.of(GuestStopCause.WINDOW_CLOSED);
  }

  private static boolean isOpenOrObserved(DesktopPolicy policy, Instant now) {
    return policy.spanAt(now).isPresent() || policy.observesAt(now);
  }

  private static Duration minIdle(GuardReading desktop, @Nullable DesktopPolicy policy) {
    Duration asked = policy == null ? IDLE_WITHOUT_POLICY : policy.criteria().minIdle();
    return Comparables.max(
        MIN_IDLE, desktop.loggedIn() ? asked : Comparables.min(asked, IDLE_WITH_NOBODY_LOGGED_IN));
  }

  private static @Nullable Long since(boolean holds, @Nullable Long before, long nanos) {
    return holds ? Objects.requireNonNullElse(before, nanos) : null;
  }

  private static boolean hasLasted(@Nullable Long since, Duration time, long nanos) {
    return since != null && nanos - since >= time.toNanos();
  }
}
