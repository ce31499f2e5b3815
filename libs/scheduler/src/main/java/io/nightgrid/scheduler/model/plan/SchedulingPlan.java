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

  /** How a desktop's Node should look. The policy is null without a pool or a window. */
  public record Desktop(
      @Nullable String pool,
      @Nullable String policy,
      DesktopState state,
      @Nullable String reason) {}
}
