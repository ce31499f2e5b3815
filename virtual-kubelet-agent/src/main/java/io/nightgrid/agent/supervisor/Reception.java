package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.admission.Decision;
import io.nightgrid.agent.admission.HostState;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts new pods to {@link Admission}, and remembers what that needs from one pod to the next. */
final class Reception {
  /** A pod can overtake the policy that opens its window, since they come by different watches. */
  private static final Duration WAIT_FOR_POLICY = Duration.ofSeconds(2);

  private final Admission admission;
  private final List<RunOrder> spent = new ArrayList<>();
  private final Map<String, Instant> waitingSince = new HashMap<>();

  Reception(Admission admission) {
    this.admission = admission;
  }

  /** Returns nothing if the pod should be put forward again shortly. */
  Optional<Decision> decide(
      BoundPod pod, Verdict verdict, Situation situation, List<RunOrder> running) {
    Instant now = situation.now();
    // An expired order is refused anyway. The extra day allows for a clock that is set back.
    spent.removeIf(order -> order.startBy().isBefore(now.minus(Duration.ofDays(1))));
    Decision decision =
        admission.decide(
            pod,
            new HostState(now, verdict, situation.isOpen(), running, spent, situation.memory()));
    if (decision instanceof Decision.Fail fail && fail.reason() == EvictionReason.WINDOW_CLOSED) {
      Instant since = waitingSince.computeIfAbsent(pod.uid(), uid -> now);
      if (Duration.between(since, now).abs().compareTo(WAIT_FOR_POLICY) < 0) {
        return Optional.empty();
      }
    }
    waitingSince.remove(pod.uid());
    if (decision instanceof Decision.Start start) {
      spent.add(start.order());
    }
    return Optional.of(decision);
  }

  void forgetAllBut(Set<String> uids) {
    waitingSince.keySet().retainAll(uids);
  }
}
