package io.nightgrid.launcher.attempt.status;

import io.nightgrid.launcher.attempt.host.ScratchSpaceCheck;
import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Decides whether an error fails the job or, as a host's fault, only interrupts the attempt. */
public final class FailureClassifier {
  private FailureClassifier() {}

  /** Only a fault in the job itself fails it. After any other, a new attempt may do better. */
  public static AttemptVerdict verdictOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    Throwable fault = thrown instanceof CompletionException && cause != null ? cause : thrown;
    if (fault instanceof RuntimeException || fault instanceof Error) {
      var trace = new StringWriter();
      fault.printStackTrace(new PrintWriter(trace));
      PodLog.info(trace.toString());
      return AttemptVerdict.interrupted("The launcher met a fault of its own: " + fault);
    }
    if (fault instanceof HostFaultException lack) {
      String message = FileSystemUtil.describe(lack);
      return new AttemptVerdict(Kind.INTERRUPTED, message, null, false, null, lack.faults());
    }
    if (fault instanceof InputChangedException) {
      return new AttemptVerdict(Kind.INPUT_CHANGED, String.valueOf(fault.getMessage()));
    }
    return new AttemptVerdict(
        fault instanceof JobSetupException ? Kind.FAILED : Kind.INTERRUPTED,
        fault instanceof IOException e
            ? withRemedy(FileSystemUtil.describe(e))
            : String.valueOf(fault.getMessage()));
  }

  /** The system names no file when a write finds no room. */
  private static String withRemedy(String cause) {
    return ScratchSpaceCheck.mentionsFullDisk(cause)
        ? cause + ". Free space on the disk of the job's folder, or on the host's scratch disk."
        : cause;
  }

  /**
   * Returns the final verdict on a solver that takes checkpoints.
   *
   * <p>A rank that MPI aborts after a network fault looks like one that crashed. So an exit without
   * an error message from the solver fails the job only when it repeats from the same checkpoint.
   *
   * @param latest the job's newest checkpoint
   * @param history as this attempt found it
   */
  public static AttemptVerdict classify(
      AttemptVerdict verdict, @Nullable CheckpointReport latest, ManifestHistory history) {
    if (verdict.kind() != Kind.FAILED) {
      return verdict;
    }
    if (!countsAgainstJob(verdict)) {
      return AttemptVerdict.interrupted(
          verdict.message()
              + "\nA disk was full or failed. If this repeats, raise spec.requires.scratch.");
    }
    if (verdict.unexplained() && !history.failedSince(latest == null ? 0 : latest.number())) {
      String from = latest == null ? "the start" : "checkpoint " + latest.number();
      return AttemptVerdict.interrupted(
          "%s\nIt named no error, so it is tried once more from %s."
              .formatted(verdict.message(), from));
    }
    return verdict;
  }

  /**
   * Returns a setup error of one host, for the caller to throw.
   *
   * @throws IOException instead, if the job has work to lose, since other hosts may be set up right
   */
  public static JobSetupException failUnlessCheckpointed(
      JobSetupException fault, boolean hasCheckpoint) throws IOException {
    if (hasCheckpoint) {
      throw new IOException(fault.getMessage(), fault);
    }
    return fault;
  }

  /** A full disk does not count, as it would use up the one further try after a crash. */
  public static boolean countsAgainstJob(AttemptVerdict verdict) {
    return verdict.kind() == Kind.FAILED && !ScratchSpaceCheck.mentionsDiskError(verdict.message());
  }
}
