package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.report.CheckpointReport;
import io.nightgrid.report.Outcome;
import io.nightgrid.report.Progress;
import io.nightgrid.report.Progress.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What the leader can tell of its attempt. Reading it never waits for the store or a host. */
final class Status {
  private Stage stage = Stage.FORMING;
  private @Nullable CheckpointReport restored;
  private @Nullable CheckpointReport latest;
  private @Nullable String problem;
  private @Nullable Sample first;
  private @Nullable Sample newest;

  synchronized void enter(Stage next) {
    stage = next;
  }

  synchronized boolean hasStartedSolver() {
    return stage == Stage.SOLVING || stage == Stage.STOPPING;
  }

  synchronized void restored(@Nullable CheckpointReport checkpoint) {
    restored = checkpoint;
    latest = checkpoint;
  }

  synchronized void latest(CheckpointReport checkpoint) {
    latest = checkpoint;
    problem = null;
  }

  /** Reports a fault that the solver can live with, until the next checkpoint is committed. */
  void problem(String words) {
    synchronized (this) {
      if (words.equals(problem)) {
        return;
      }
      problem = words;
    }
    Log.say(words);
  }

  synchronized void advance(OptionalDouble percentDone, Instant now) {
    if (percentDone.isPresent() && (newest == null || newest.percent < percentDone.getAsDouble())) {
      newest = new Sample(percentDone.getAsDouble(), now);
      first = first == null ? newest : first;
    }
  }

  synchronized Progress progress() {
    Double percent = newest == null ? null : newest.percent;
    return new Progress(
        Progress.VERSION, stage, percent, estimatedFinish(), restored, latest, problem);
  }

  /** Assumes that the rest goes at this attempt's pace so far. */
  private @Nullable Instant estimatedFinish() {
    if (first == null || newest == null || newest.percent <= first.percent) {
      return null;
    }
    double millisPerPercent =
        Duration.between(first.at, newest.at).toMillis() / (newest.percent - first.percent);
    return newest.at.plusMillis((long) (millisPerPercent * (100 - newest.percent)));
  }

  /** Returns the verdict on an attempt that leaves on request, whatever it could save. */
  synchronized Verdict stopped(String how) {
    String next =
        latest == null
            ? "There is no checkpoint, so the next attempt starts from the beginning."
            : "The next attempt resumes from checkpoint %d, at %s."
                .formatted(latest.number(), latest.position());
    return new Verdict(Outcome.Kind.STOPPED, how + " " + next);
  }

  synchronized Outcome outcome(Verdict verdict) {
    return new Outcome(
        Outcome.VERSION, verdict.kind(), verdict.message(), verdict.exitCode(), restored, latest);
  }

  private record Sample(double percent, Instant at) {}
}
