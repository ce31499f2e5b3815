package io.nightgrid.launcher.attempt.status;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What leader and followers have in common when an attempt ends. */
public final class OutcomeMapper {
  private static final Duration MAX_MARGIN = Duration.ofSeconds(4);

  private OutcomeMapper() {}

  /** Returns the outcome of a launcher that got nowhere. */
  public static AttemptOutcome outcomeOf(Throwable fault) {
    return outcomeOf(verdictOf(fault));
  }

  public static AttemptOutcome outcomeOf(AttemptVerdict verdict) {
    return new AttemptOutcome(
        AttemptOutcome.VERSION,
        verdict.kind(),
        verdict.message(),
        verdict.exitCode(),
        null,
        null,
        null,
        null);
  }

  /** Only a fault in the job itself fails it. After any other, a new attempt may do better. */
  public static AttemptVerdict verdictOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    Throwable fault = thrown instanceof CompletionException && cause != null ? cause : thrown;
    if (fault instanceof RuntimeException || fault instanceof Error) {
      var trace = new StringWriter();
      fault.printStackTrace(new PrintWriter(trace));
      PodLog.info(trace.toString());
      return new AttemptVerdict(Kind.INTERRUPTED, "The launcher met a fault of its own: " + fault);
    }
    if (fault instanceof InputChangedException) {
      return new AttemptVerdict(Kind.INPUT_CHANGED, String.valueOf(fault.getMessage()));
    }
    return new AttemptVerdict(
        fault instanceof JobSetupException ? Kind.FAILED : Kind.INTERRUPTED,
        fault instanceof IOException e
            ? FileSystemUtil.describe(e)
            : String.valueOf(fault.getMessage()));
  }

  /** Returns the part of a slot that is kept back for ending processes and reporting. */
  public static Duration shutdownMargin(Duration slotLength) {
    Duration share = slotLength.dividedBy(5);
    return share.compareTo(MAX_MARGIN) < 0 ? share : MAX_MARGIN;
  }

  /** Waits until one of the events has happened, or the time is up. */
  public static void awaitAny(Duration limit, CompletableFuture<?>... events) {
    CompletableFuture.anyOf(events)
        .exceptionally(fault -> fault)
        .completeOnTimeout(limit, limit.toMillis(), MILLISECONDS)
        .join();
  }

  /** Waits until one of the events has happened. */
  public static void awaitAny(CompletableFuture<?>... events) {
    CompletableFuture.anyOf(events).exceptionally(fault -> fault).join();
  }
}
