package io.nightgrid.scheduler.capacity;

import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.site.HostResources;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt takes of one host, and for how long.
 *
 * @param end when it should be gone; {@link Instant#MAX} if nobody knows
 * @param estimated whether the job said how long it runs. If not, it may finish at any moment.
 * @param recallableBy the UID of the job whose reservation it borrowed, if it can stop early
 */
public record HostAllocation(
    String jobUid,
    HostResources resources,
    Instant end,
    boolean estimated,
    @Nullable String recallableBy) {

  public static HostAllocation of(
      String jobUid, HostResources resources, GangPlacement placement, Instant now) {
    AttemptConstraints terms = placement.terms();
    Instant end = placement.departure() == null ? Instant.MAX : placement.departure().goneBy();
    Instant expected = terms.expectedEnd();
    boolean estimated = false;
    if (expected != null && expected.isAfter(now)) {
      estimated = true;
      end = expected.isBefore(end) ? expected : end;
    }
    return new HostAllocation(
        jobUid, resources, end, estimated, terms.slot() == null ? null : terms.borrowedFrom());
  }

  /** Returns the stay of a pod that has outlived its attempt, and so is on its way out. */
  static HostAllocation of(BoundJobPod pod) {
    return new HostAllocation(pod.jobUid(), pod.resources(), Instant.MIN, true, null);
  }
}
