package io.nightgrid.scheduler.placement;

import io.nightgrid.scheduler.capacity.HostCapacity;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of trying to place one job, kept to explain the plan.
 *
 * @param minDuration how long the job needs its hosts; null if unbounded
 * @param hosts the hosts that were allocated or reserved for the job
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

  /** Whether the job got hosts. */
  public enum Kind {
    PLACED,
    /** Too few hosts are free. */
    NO_CAPACITY,
    /** The job's queue, sweep or license pool holds it back. */
    HELD
  }
}
