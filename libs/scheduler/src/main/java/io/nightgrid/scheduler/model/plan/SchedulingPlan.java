package io.nightgrid.scheduler.model.plan;

import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All decisions of one planning cycle.
 *
 * @param jobs a decision for each waiting and each active job
 * @param desktops by name, for each desktop
 * @param windows by name
 * @param replanAt when time alone can next change the plan
 */
public record SchedulingPlan(
    Map<JobId, SchedulingDecision> jobs,
    Map<String, Desktop> desktops,
    Map<String, WindowCalendar> windows,
    Instant replanAt) {

  /**
   * How a desktop's Node should look.
   *
   * @param policy its pool's policy; null without a pool or a window
   * @param wantedUntil what is added to that policy if the desktop is to be awake for jobs
   */
  public record Desktop(
      @Nullable String pool,
      @Nullable String policy,
      DesktopState state,
      @Nullable String reason,
      @Nullable Instant wantedUntil) {
    /** Describes a desktop that may sleep. */
    public Desktop(
        @Nullable String pool,
        @Nullable String policy,
        DesktopState state,
        @Nullable String reason) {
      this(pool, policy, state, reason, null);
    }
  }
}
