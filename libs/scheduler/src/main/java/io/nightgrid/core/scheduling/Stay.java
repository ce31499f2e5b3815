package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.Terms;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt takes of one host, and for how long.
 *
 * @param end when it should be gone; {@link Instant#MAX} if nobody knows
 * @param estimated whether the job said how long it runs. If not, it may finish at any moment.
 * @param recallableBy the UID of the job whose reservation it borrowed, if it can stop early
 */
record Stay(
    String jobUid, Resources share, Instant end, boolean estimated, @Nullable String recallableBy) {

  static Stay of(String jobUid, Resources share, Placement placement, Instant now) {
    Terms terms = placement.terms();
    Instant end = placement.departure() == null ? Instant.MAX : placement.departure().goneBy();
    Instant expected = terms.expectedEnd();
    boolean estimated = false;
    if (expected != null && expected.isAfter(now)) {
      estimated = true;
      end = expected.isBefore(end) ? expected : end;
    }
    return new Stay(
        jobUid, share, end, estimated, terms.slot() == null ? null : terms.borrowedFrom());
  }

  /** Returns the stay of a pod that has outlived its attempt, and so is on its way out. */
  static Stay of(Tenant pod) {
    return new Stay(pod.jobUid(), pod.share(), Instant.MIN, true, null);
  }
}
