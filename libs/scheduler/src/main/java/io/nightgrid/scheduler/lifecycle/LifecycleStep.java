package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.scheduler.lifecycle.state.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The next state of a job and the pod actions for it. The state must be stored first.
 *
 * @param create the host indices of the active attempt's pods to make
 * @param recheckAt when time alone can next change the answer
 */
public record LifecycleStep(
    JobState state,
    List<Integer> create,
    List<ObservedGangPod> delete,
    Optional<Instant> recheckAt) {

  static LifecycleStep to(JobState state) {
    return new LifecycleStep(state, List.of(), List.of(), Optional.empty());
  }
}
