package io.nightgrid.launcher.attempt;

import static java.util.stream.Collectors.joining;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.AttemptProgress.Stage;
import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the leader can tell of its attempt. Reading it never waits for the store or a host. */
final class Status {
  private static final int NOTES_SHOWN = 3;

  private final Duration slotLength;
  private final Set<String> notes = new LinkedHashSet<>();
  private @Nullable String whyNoCheckpoint;
  private Stage stage = Stage.FORMING;
  private @Nullable CheckpointReport restored;
  private @Nullable CheckpointReport latest;
  private @Nullable String problem;
  private @Nullable String trouble;
  private @Nullable String storeWork;
  private long storeSince;
  private int failedCheckpoints;
  private @Nullable Sample first;
  private @Nullable Sample newest;

  Status(Duration slotLength) {
    this.slotLength = slotLength;
  }

  synchronized void enter(Stage next) {
    stage = next;
  }

  synchronized boolean hasStartedSolver() {
    return stage != Stage.FORMING && stage != Stage.RESTORING;
  }

  synchronized void restored(@Nullable CheckpointReport checkpoint) {
    restored = checkpoint;
    latest = checkpoint;
  }

  synchronized void latest(CheckpointReport checkpoint) {
    latest = checkpoint;
  }

  synchronized @Nullable CheckpointReport latest() {
    return latest;
  }

  synchronized void clearProblem() {
    problem = null;
  }

  void committed(Manifest manifest) {
    clearProblem();
    if (manifest.kind() == Manifest.Kind.CHECKPOINT) {
      CheckpointReport checkpoint = manifest.report();
      latest(checkpoint);
      Log.say(
          "Committed checkpoint %d, at %s.".formatted(checkpoint.number(), checkpoint.position()));
    }
  }

  /** Keeps a line for the job's user, and says whether it is new. */
  synchronized boolean note(String line) {
    return notes.add(line);
  }

  private @Nullable String notes() {
    String shown = notes.stream().limit(NOTES_SHOWN).collect(joining(" "));
    String rest = notes.size() > NOTES_SHOWN ? " The job's logs have more notes." : "";
    return notes.isEmpty() ? null : shown + rest;
  }

  synchronized void whyNoCheckpoint(Optional<String> reason) {
    whyNoCheckpoint = reason.orElse(null);
  }

  synchronized void checkpointFailed() {
    failedCheckpoints++;
  }

  synchronized boolean hasCheckpoint() {
    return latest != null;
  }

  /** Notes work that needs the store, such as "saving the final outputs", in case it hangs. */
  synchronized void useStore(String work) {
    storeWork = work;
    storeSince = System.nanoTime();
  }

  synchronized void leaveStore() {
    storeWork = null;
  }

  /** Reports what keeps the solver's dumps from coming, for as long as it does. */
  void trouble(Optional<String> words) {
    synchronized (this) {
      if (words.equals(Optional.ofNullable(trouble))) {
        return;
      }
      trouble = words.orElse(null);
    }
    words.ifPresent(Log::say);
  }

  /** Returns all that is wrong, counting work that has kept the store busy beyond the patience. */
  private @Nullable String faults(Duration patience) {
    boolean hung = storeWork != null && System.nanoTime() - storeSince > patience.toNanos();
    // The words hold no running count, so that the job's status isn't written at every poll.
    String waiting =
        hung
            ? "The store is slow or hung: %s has not ended in time. Check its server."
                .formatted(storeWork)
            : null;
    return sentences(trouble, problem, waiting);
  }

  private static @Nullable String sentences(@Nullable String... parts) {
    String all = Stream.of(parts).filter(Objects::nonNull).collect(joining(" "));
    return all.isEmpty() ? null : all;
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

  synchronized AttemptProgress progress() {
    Double percent = newest == null ? null : newest.percent;
    return new AttemptProgress(
        AttemptProgress.VERSION,
        stage,
        percent,
        estimatedFinish(),
        restored,
        latest,
        sentences(faults(slotLength), notes()),
        failedCheckpoints,
        whyNoCheckpoint);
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
    if (stage == Stage.POST_RUN) {
      return new Verdict(
          AttemptOutcome.Kind.STOPPED,
          how + " The solver has finished, and the next attempt runs postRun alone.");
    }
    if (latest == null && !hasStartedSolver()) {
      // The store may not have been read yet.
      return new Verdict(
          AttemptOutcome.Kind.STOPPED, how + " Any checkpoint is kept for the next attempt.");
    }
    String next =
        latest == null
            ? "There is no checkpoint, so the next attempt starts from the beginning."
            : "The next attempt resumes from checkpoint %d, at %s."
                .formatted(latest.number(), latest.position());
    return new Verdict(AttemptOutcome.Kind.STOPPED, how + " " + next);
  }

  synchronized AttemptOutcome outcome(Verdict verdict) {
    notes.addAll(Log.takeNotes());
    Verdict told =
        switch (verdict.kind()) {
          case STOPPED -> verdict.adding(faults(slotLength.dividedBy(2)));
          case FINISHED -> verdict.adding(trouble);
          case FAILED -> verdict.adding(problem);
          case INTERRUPTED, LICENSE_DENIED, INPUT_CHANGED -> verdict;
        };
    return new AttemptOutcome(
        AttemptOutcome.VERSION,
        told.kind(),
        told.adding(notes()).message(),
        told.exitCode(),
        restored,
        latest,
        told.endedEarlyAtPercent(),
        whyNoCheckpoint);
  }

  private record Sample(double percent, Instant at) {}
}
