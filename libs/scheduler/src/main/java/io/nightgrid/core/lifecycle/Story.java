package io.nightgrid.core.lifecycle;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.order.StopDeadlines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a job's story, one change of state at a time. */
public final class Story {
  private static final int HOSTS_NAMED = 6;

  /** Waits that need a person. The others come and go for the whole queue, every day. */
  private static final Set<String> STUCK =
      Stream.of(WaitReason.values())
          .filter(WaitReason::needsAPerson)
          .map(Words::of)
          .collect(Collectors.toUnmodifiableSet());

  private Story() {}

  /** Returns what happened between two states, in order. */
  public static List<Line> between(JobState before, JobState after) {
    var lines = new ArrayList<Line>();
    Optional<Attempt> was = before.activeAttempt();
    was.ifPresent(
        earlier -> after.activeAttempt().ifPresent(later -> attempt(earlier, later, lines)));

    Checkpoint checkpoint = after.work().checkpoint();
    if (checkpoint != null && !checkpoint.equals(before.work().checkpoint())) {
      lines.add(
          new Line(
              false,
              "Checkpointed",
              "Checkpoint %d, at %s, is in the store."
                  .formatted(checkpoint.number(), checkpoint.position())));
    }
    if (before.phase() != after.phase()) {
      phase(was.isPresent(), after, lines);
    } else if (after.phase() == Phase.PENDING && !after.reason().equals(before.reason())) {
      boolean stuck = STUCK.contains(after.reason());
      if (stuck || before.reason().isEmpty()) {
        lines.add(new Line(stuck, after.reason(), after.message()));
      }
    }
    return lines;
  }

  private static void attempt(Attempt before, Attempt after, List<Line> lines) {
    if (before.resumedFrom() == null && after.resumedFrom() != null) {
      lines.add(
          new Line(
              false,
              "Restored",
              "Attempt %d resumed from %s.".formatted(after.number(), after.resumedFrom())));
    }
    StopDeadlines departure = after.placement().departure();
    if (departure != null && !departure.equals(before.placement().departure())) {
      lines.add(
          new Line(
              false,
              "LeavingEarlier",
              "Its hosts are due back sooner. The job now stops at %s."
                  .formatted(departure.stopAt())));
    }
    String problem = after.report().problem();
    if (problem != null && !requireNonNullElse(before.report().problem(), "").contains(problem)) {
      lines.add(new Line(true, "Problem", problem));
    }
  }

  private static void phase(boolean wasActive, JobState after, List<Line> lines) {
    End end =
        after
            .lastEnded()
            .filter(past -> wasActive && !after.phase().active())
            .map(EndedAttempt::end)
            .orElse(null);
    if (end != null && !after.phase().finished()) {
      lines.add(
          new Line(
              end.cause().cost() != Ending.Cost.NONE,
              Words.of(end.cause()),
              "Attempt %d has ended. %s".formatted(after.attemptCount(), end.message())));
    }
    if (after.phase() != Phase.PENDING) {
      boolean warning =
          after.phase() == Phase.FAILED
              || (after.phase() == Phase.SUSPENDED
                  && !after.reason().equals(Words.of(Phase.SUSPENDED)));
      lines.add(new Line(warning, Words.of(after.phase()), after.message()));
    } else if (end == null) {
      lines.add(new Line(false, after.reason(), after.message()));
    }
  }

  /** Names the hosts, in short. */
  public static String hosts(Placement placement) {
    List<String> hosts = placement.hosts();
    String named = hosts.stream().limit(HOSTS_NAMED).collect(Collectors.joining(", "));
    return hosts.size() > HOSTS_NAMED
        ? "%s and %d more".formatted(named, hosts.size() - HOSTS_NAMED)
        : named;
  }

  /** One thing that happened. */
  public record Line(boolean warning, String reason, String message) {}
}
