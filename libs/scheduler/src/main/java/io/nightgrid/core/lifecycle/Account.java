package io.nightgrid.core.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Usage;
import io.nightgrid.protocol.order.GangOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job's attempts have been given and have used.
 *
 * @param queue that of its latest attempt
 * @param machineType likewise
 */
public record Account(@Nullable String queue, @Nullable String machineType, Usage used) {
  public static final Account NONE = new Account(null, null, Usage.NONE);

  Account placed(Placement placement) {
    return new Account(placement.terms().queue(), placement.machineType(), used);
  }

  /** Charges an attempt that has ended. One whose gang never formed costs nothing. */
  Account charged(Attempt attempt, End end, Timing timing) {
    Placement placement = attempt.placement();
    Instant from = attempt.placedAt();
    Instant to = end.at();
    if (end.cause() == Ending.LIMIT_REACHED) {
      // The planner counted from its own instant, and the agent stopped the gang by its own clock.
      from = Collections.min(List.of(from, placement.startBy().minus(timing.startTimeout())));
      to = Collections.max(List.of(to, requireNonNull(placement.departure()).stopAt()));
    } else if (attempt.startedAt() == null) {
      return this;
    }
    int ranks = placement.members().stream().mapToInt(GangOrder.Member::ranks).sum();
    return new Account(
        queue,
        machineType,
        used.plus(Duration.between(from, to), Usage.cpuRate(ranks, placement.terms().cpuFactor())));
  }
}
