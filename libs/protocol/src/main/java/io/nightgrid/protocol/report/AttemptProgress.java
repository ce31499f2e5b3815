package io.nightgrid.protocol.report;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a running attempt, which the gang's leader sends when polled. Nothing depends on
 * it for correctness.
 *
 * <p>The poller connects to the gang's port with the gang's credential and sends {@link #GREETING}
 * and a newline. The leader answers with this, on one line, and closes.
 *
 * @param restored the checkpoint that this attempt resumed from
 * @param latest the newest checkpoint of the job, from this attempt or an earlier one
 * @param problem what is wrong while the solver goes on, such as a full store
 * @param failedCheckpoints how many this attempt has begun and could not commit
 * @param whyNoCheckpoint set if the job's input has turned out to allow no checkpoint
 */
public record AttemptProgress(
    int version,
    Stage stage,
    @Nullable Double percentDone,
    @Nullable Instant estimatedFinish,
    @Nullable CheckpointReport restored,
    @Nullable CheckpointReport latest,
    @Nullable String problem,
    int failedCheckpoints,
    @Nullable String whyNoCheckpoint) {
  public static final int VERSION = 1;
  public static final String GREETING = "progress";

  public AttemptProgress {
    problem =
        problem == null ? null : MessageTruncator.fit(problem, AttemptOutcome.MAX_MESSAGE_BYTES);
    whyNoCheckpoint =
        whyNoCheckpoint == null
            ? null
            : MessageTruncator.fit(whyNoCheckpoint, AttemptOutcome.MAX_REASON_BYTES);
  }

  public static AttemptProgress parse(String json) throws WireFormatException {
    return VersionedJson.read(json, AttemptProgress.class, VERSION);
  }

  /** What the gang is doing. */
  public enum Stage {
    FORMING,
    RESTORING,
    SOLVING,
    STOPPING,
    /** The solver has finished, and the engineer's own command works on the results. */
    POST_RUN
  }
}
