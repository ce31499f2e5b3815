package io.nightgrid.scheduler.placement;

import io.nightgrid.scheduler.capacity.HostCapacity;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of offering hosts to one job.
 *
 * @param minDuration the least time for which it needs hosts; null for as long as it takes
 * @param hosts those that it was given, or that are reserved for it
 * @param reservedFrom when its reservation begins, if that is known
 */
public record PlacementResult(
    AdmittedJob job,
    @Nullable Duration minDuration,
    Kind kind,
    List<HostCapacity> hosts,
    @Nullable Instant reservedFrom) {

  PlacementResult(AdmittedJob job, @Nullable Duration minDuration, Kind result) {
    this(job, minDuration, result, List.of(), null);
  }

  public JobId id() {
    return job.job().id();
  }

  public enum Kind {
    PLACED,
    /** It lacks hosts. */
    NO_CAPACITY,
    /** Its queue, sweep or licence pool holds it back. */
    HELD
  }
}
