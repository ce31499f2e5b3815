package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.admission.MemoryBudget;
import io.nightgrid.agent.availability.Judge;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.sensing.Pace;
import io.nightgrid.agent.supervisor.Stay.Demand;
import io.nightgrid.agent.supervisor.Stay.Signal;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that one round of the supervisor decides on.
 *
 * @param policy already narrowed to the owner's wishes
 */
record Situation(
    boolean desktop,
    Optional<DesktopPolicy> policy,
    boolean paused,
    boolean draining,
    Ending ending,
    List<Observation> seen,
    Instant now) {

  /** How far the agent is from stopping. */
  enum Ending {
    NONE,
    /** Pods have time for a checkpoint. */
    SOON,
    NOW
  }

  boolean isOpen() {
    return policy.flatMap(p -> p.spanAt(now)).isPresent();
  }

  /** Takes what keeps the runtime from running pods, if anything does. */
  Verdict verdict(Optional<String> trouble) {
    if (paused) {
      return Verdict.PAUSED;
    } else if (trouble.isPresent()) {
      return Verdict.setAside(trouble.get());
    } else if (draining) {
      return Verdict.DRAINING;
    }
    Verdict judged =
        desktop
            ? policy.map(p -> Judge.desktop(p.criteria(), seen, now)).orElse(Verdict.NO_POLICY)
            : Judge.dedicated(seen);
    return judged.isIdle() && isShuttingDown() ? Verdict.SHUTTING_DOWN : judged;
  }

  /** Returns what every pod must do, whatever its own terms. */
  Demand demand() {
    if (paused) {
      return Demand.of(Signal.KILL, EvictionReason.OWNER_RETURNED, Verdict.PAUSED.message());
    } else if (ending == Ending.NOW) {
      return Demand.of(Signal.KILL, EvictionReason.AGENT_RESTARTED, "The agent was stopped.");
    }
    return isShuttingDown()
        ? Demand.of(Signal.STOP, EvictionReason.AGENT_RESTARTED, Verdict.SHUTTING_DOWN.message())
        : Demand.NONE;
  }

  MemoryBudget memory() {
    return MemoryBudget.of(seen, policy.map(p -> p.criteria().reserveMemoryBytes()).orElse(0L));
  }

  Pace pace(boolean podsRunning) {
    if (podsRunning) {
      return Pace.RUNNING;
    }
    return !paused && (!desktop || isOpen()) ? Pace.OPEN : Pace.CLOSED;
  }

  private boolean isShuttingDown() {
    return ending != Ending.NONE
        || Observation.all(Observation.Logins.class, seen)
            .anyMatch(Observation.Logins::shuttingDown);
  }
}
