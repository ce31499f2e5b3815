package io.nightgrid.protocol.report;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended: the termination message of the leader's pod. No message means interrupted.
 *
 * @param message text for the engineer; its middle is cut so that the JSON fits the 4,096 bytes
 *     that Kubernetes keeps
 * @param exitCode the solver's exit code, where it ended by itself and the code means something
 * @param restored the checkpoint that this attempt resumed from
 * @param latest the newest checkpoint of the job, from this attempt or an earlier one
 * @param endedEarlyAtPercent set if the solver finished before its end time, on a criterion of the
 *     input
 * @param whyNoCheckpoint set if the job's input turned out to allow no checkpoint
 * @param hostFaults what hosts lack. If there is any, the attempt is interrupted, its program never
 *     started, and the message is fit to be the job's failure.
 */
public record AttemptOutcome(
    int version,
    Kind kind,
    String message,
    @Nullable Integer exitCode,
    @Nullable CheckpointReport restored,
    @Nullable CheckpointReport latest,
    @Nullable Integer endedEarlyAtPercent,
    @Nullable String whyNoCheckpoint,
    List<HostFault> hostFaults) {
  public static final int VERSION = 1;

  /** These two leave 1,000 bytes for the other fields. */
  static final int MAX_MESSAGE_BYTES = 2400;

  static final int MAX_REASON_BYTES = 600;

  /** These take the room of half of the message, and of the reason. */
  private static final int MAX_FAULTS = 3;

  public AttemptOutcome {
    Objects.requireNonNull(kind, "kind");
    hostFaults = hostFaults == null ? List.of() : hostFaults.stream().limit(MAX_FAULTS).toList();
    message = MessageTruncator.fit(message, MAX_MESSAGE_BYTES / (hostFaults.isEmpty() ? 1 : 2));
    whyNoCheckpoint =
        whyNoCheckpoint == null ? null : MessageTruncator.fit(whyNoCheckpoint, MAX_REASON_BYTES);
  }

  public static AttemptOutcome parse(String json) throws WireFormatException {
    return VersionedJson.read(json, AttemptOutcome.class, VERSION);
  }

  /** Decides what the operator does next with the job. */
  public enum Kind {
    /** The solver reached its end, and the store says so. */
    FINISHED,
    /** The gang was asked to stop, and left with the newest checkpoint that it could take. */
    STOPPED,
    /**
     * A host was lost or lacks something, or the gang never formed. Another attempt is likely to do
     * better.
     */
    INTERRUPTED,
    /** The solver was refused a license. The job waits and tries again. */
    LICENSE_DENIED,
    /** An input changed after submission. The job is suspended until its user accepts that. */
    INPUT_CHANGED,
    /** The input or the solver is at fault, and another attempt would end the same way. */
    FAILED
  }
}
