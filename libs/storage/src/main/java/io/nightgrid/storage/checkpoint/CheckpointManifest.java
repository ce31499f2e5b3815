package io.nightgrid.storage.checkpoint;

import static io.nightgrid.storage.checkpoint.StoredFileSet.EMPTY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.storage.files.ContentDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a job's journal. It never changes, and its number is never used again.
 *
 * @param took the time spent copying its files
 * @param dump set for a checkpoint, and for a finished job whose solver left one
 * @param endedEarlyAtPercent set for a finished job that a criterion of its input ended early
 */
public record CheckpointManifest(
    int version,
    int number,
    int attempt,
    Kind kind,
    Instant committedAt,
    Duration took,
    SolverRunSetup setup,
    @Nullable SolverDump dump,
    StoredFileSet snapshot,
    @Nullable Integer endedEarlyAtPercent) {
  public static final int VERSION = 3;
  private static final String CHECKSUM_FIELD = ",\"seal\":\"";

  public CheckpointManifest {
    Objects.requireNonNull(kind, "kind");
    Objects.requireNonNull(setup, "setup");
    Objects.requireNonNull(snapshot, "snapshot");
    if (kind != Kind.FINISHED && kind.isCheckpoint() != (dump != null)) {
      throw new IllegalArgumentException(
          "A checkpoint needs a dump, and a finished job may have one.");
    }
  }

  public CheckpointReport report() {
    String position = dump == null ? "" : dump.position();
    return new CheckpointReport(number, attempt, committedAt, position, snapshot.bytes(), took);
  }

  /** Returns this peer checkpoint as a plain one, for when all of its dump is in the store. */
  CheckpointManifest asFlushed() {
    return new CheckpointManifest(
        version, number, attempt, Kind.CHECKPOINT, committedAt, took, setup, dump, snapshot, null);
  }

  /** Returns the manifest of that number which says that this one and all before are pruned. */
  CheckpointManifest prunedAs(int next) {
    Instant now = Instant.now();
    return new CheckpointManifest(
        VERSION, next, attempt, Kind.PRUNED, now, Duration.ZERO, setup, null, EMPTY, null);
  }

  /** Returns one line that ends in a checksum of the text before. Damage can leave valid JSON. */
  String serialize() {
    String json = VersionedJson.write(this);
    return withChecksum(json.substring(0, json.length() - 1));
  }

  static boolean isIntact(String line) {
    int field = line.lastIndexOf(CHECKSUM_FIELD);
    return field >= 0 && withChecksum(line.substring(0, field)).equals(line);
  }

  /** Returns false for a line that has no checksum field. */
  static boolean hasWrongChecksum(String line) {
    return line.contains(CHECKSUM_FIELD) && !isIntact(line);
  }

  private static String withChecksum(String body) {
    var checksum = new CRC32C();
    checksum.update(body.getBytes(UTF_8));
    return body + CHECKSUM_FIELD + ContentDigest.textOf(checksum) + "\"}\n";
  }

  /** What a manifest records. */
  public enum Kind {
    /** An attempt began. From here on, no earlier attempt can commit. */
    STARTED,
    /** Inputs, outputs so far, and a dump. */
    CHECKPOINT,
    /** A checkpoint whose dump lies in the scratch of the gang's hosts, until they flush it. */
    PEER_CHECKPOINT,
    /** The outputs and last dump of a solver that is done, and must never run again. */
    FINISHED,
    /** The outputs of an attempt that ended in an error. */
    FAILED,
    /** The outputs of an attempt that was stopped and had no dump. */
    STOPPED,
    /** The results as the job's postRun has left them. It must never run again. */
    POST_RUN,
    /** The job's user has freed its space. No earlier manifest has any files. */
    PRUNED;

    public boolean isCheckpoint() {
      return this == CHECKPOINT || this == PEER_CHECKPOINT;
    }

    boolean hasOutputs() {
      return this != STARTED && this != PRUNED;
    }
  }
}
