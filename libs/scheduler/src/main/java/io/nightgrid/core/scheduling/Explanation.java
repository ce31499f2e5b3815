package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions on one plan. For one thread only. */
public final class Explanation {
  private final Workings workings;
  private @Nullable Map<JobId, Instant> starts;

  Explanation(Workings workings) {
    this.workings = workings;
  }

  /** Explains a job, given the words of its status. Those stand if it isn't in the queue. */
  public JobExplanation job(JobId id, int ranks, String phase, String reason, String message) {
    Verdict verdict = workings.plan().jobs().get(id);
    List<Turn> turns = workings.turns();
    int index = turns.stream().map(Turn::id).toList().indexOf(id);
    Guess guess;
    if (index >= 0) {
      guess = guess(turns.get(index), verdict);
    } else {
      guess = verdict instanceof Verdict.Wait ? heldBack(id) : new Guess(null, "");
    }
    return new JobExplanation(
        JobExplanation.VERSION,
        workings.now(),
        phase,
        verdict instanceof Verdict.Wait wait ? Words.of(wait.reason()) : reason,
        verdict instanceof Verdict.Wait wait ? wait.message() : message,
        index < 0
            ? null
            : new JobExplanation.QueuePosition(index + 1, turns.size(), queue(turns.get(index))),
        ranks,
        index < 0 ? List.of() : Funnel.of(workings, index),
        guess.start(),
        guess.basis());
  }

  public DesktopExplanation desktop(String name) {
    return DesktopChecks.of(workings, name);
  }

  private static @Nullable String queue(Turn turn) {
    QueueRules queue = turn.job().queue();
    return queue.equals(QueueRules.UNLIMITED) ? null : queue.name();
  }

  private Guess heldBack(JobId id) {
    return workings.snapshot().waiting().stream()
        .filter(job -> job.id().equals(id))
        .flatMap(job -> Stream.ofNullable(job.past().backOff()))
        .filter(backOff -> backOff.until().isAfter(workings.now()))
        .map(backOff -> new Guess(backOff.until(), "It goes back into the queue then."))
        .findFirst()
        .orElse(new Guess(null, "It is offered no hosts while that reason holds."));
  }

  private Guess guess(Turn turn, @Nullable Verdict verdict) {
    Instant now = workings.now();
    if (turn.result() == Turn.Result.SEATED) {
      return new Guess(now, "Its hosts have been chosen.");
    }
    if (turn.result() == Turn.Result.HELD
        || (verdict instanceof Verdict.Wait wait && wait.reason().needsAPerson())) {
      return new Guess(null, "It can't start while that reason holds, whatever hosts are free.");
    }
    if (turn.reservedFrom() != null) {
      return new Guess(
          Collections.max(List.of(now, turn.reservedFrom())),
          "The hosts that are reserved for it should be free by then.");
    }
    if (starts == null) {
      starts = Forecast.starts(workings);
    }
    // The forecast is coarser than the plan, so it may see room now where there is none.
    Instant start = starts.get(turn.id());
    return start != null && start.isAfter(now)
        ? new Guess(
            start,
            "That is if the jobs ahead take the time that they state, nothing passes it, and owners stay away.")
        : new Guess(
            null,
            "Nobody knows when enough hosts come free: that is up to their owners or administrators, or to jobs that state no spec.runTime.");
  }

  private record Guess(@Nullable Instant start, String basis) {}
}
