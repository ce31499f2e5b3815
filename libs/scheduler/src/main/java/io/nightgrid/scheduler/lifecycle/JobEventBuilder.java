package io.nightgrid.scheduler.lifecycle;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives Kubernetes Events from the changes of a job's state. */
public final class JobEventBuilder {
  private static final int HOSTS_NAMED = 6;

  /** Wait reasons that need a person. The other reasons change for the whole queue every day. */
  private static final Set<String> NEEDS_INTERVENTION =
      Stream.of(WaitReason.values())
          .filter(WaitReason::needsIntervention)
          .map(ApiValueFormat::of)
          .collect(Collectors.toUnmodifiableSet());

  private JobEventBuilder() {}

  public static List<Event> between(JobState before, JobState after) {
    var events = new ArrayList<Event>();
    Optional<ActiveAttempt> previous = before.activeAttempt();
    if (previous.isPresent() && after.attempt() != null) {
      addAttemptEvents(previous.get(), after.attempt(), events);
    }

    LatestCheckpoint checkpoint = after.work().checkpoint();
    if (checkpoint != null && !checkpoint.equals(before.work().checkpoint())) {
      String message =
          "Checkpoint %d, at %s, is committed."
              .formatted(checkpoint.number(), checkpoint.position());
      events.add(new Event(false, "Checkpointed", message));
    }
    if (before.phase() != after.phase()) {
      addPhaseEvents(previous.isPresent(), after, events);
    } else if (after.phase() == JobPhase.PENDING && !after.reason().equals(before.reason())) {
      boolean stuck = NEEDS_INTERVENTION.contains(after.reason());
      if (stuck || before.reason().isEmpty()) {
        events.add(new Event(stuck, after.reason(), after.message()));
      }
    }
    return events;
  }

  private static void addAttemptEvents(
      ActiveAttempt before, ActiveAttempt after, List<Event> events) {
    if (before.resumedFrom() == null && after.resumedFrom() != null) {
      String message = "Attempt %d resumed from %s.".formatted(after.number(), after.resumedFrom());
      events.add(new Event(false, "Restored", message));
    }
    StopDeadlines departure = after.placement().departure();
    if (departure != null && !departure.equals(before.placement().departure())) {
      String message =
          "Its hosts are due back sooner. The job now stops at " + departure.stopAt() + ".";
      events.add(new Event(false, "LeavingEarlier", message));
    }
    String problem = after.report().problem();
    if (problem != null && !requireNonNullElse(before.report().problem(), "").contains(problem)) {
      events.add(new Event(true, "Problem", problem));
    }
  }

  private static void addPhaseEvents(boolean wasActive, JobState after, List<Event> events) {
    boolean ended = wasActive && !after.phase().active();
    AttemptTermination end = ended ? after.lastEnded().map(EndedAttempt::end).orElse(null) : null;
    if (end != null && !after.phase().finished()) {
      boolean warning =
          end.cause().penalty() != TerminationReason.Penalty.NONE
              || end.cause() == TerminationReason.HOST_FAULTY;
      String message = "Attempt %d has ended. %s".formatted(after.attemptCount(), end.message());
      events.add(new Event(warning, ApiValueFormat.of(end.cause()), message));
    }
    if (after.phase() != JobPhase.PENDING) {
      events.add(new Event(after.stalled(), ApiValueFormat.of(after.phase()), after.message()));
    } else if (end == null) {
      events.add(new Event(false, after.reason(), after.message()));
    }
  }

  /** Lists the first few hosts, and counts the rest. */
  public static String hosts(GangPlacement placement) {
    List<String> hosts = placement.hosts();
    String named = hosts.stream().limit(HOSTS_NAMED).collect(Collectors.joining(", "));
    return hosts.size() > HOSTS_NAMED
        ? "%s and %d more".formatted(named, hosts.size() - HOSTS_NAMED)
        : named;
  }

  /** The content of one Kubernetes Event. */
  public record Event(boolean warning, String reason, String message) {}
}
