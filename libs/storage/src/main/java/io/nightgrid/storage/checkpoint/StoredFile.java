package io.nightgrid.storage.checkpoint;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.store.StoredPiece;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One file of a run directory, in the store.
 *
 * @param path relative to the run directory, which mirrors the job's folder
 * @param rank the rank whose host gets it back, or {@link #EVERY_RANK}; inputs go to every host
 * @param key names this version, and is where it is in the store unless it has pieces; an unchanged
 *     file keeps its key from manifest to manifest
 * @param executable all that a manifest of version 1 says of the mode
 * @param mode its permission bits; 0 if they were not recorded
 * @param firstHalf the checksum of its first half, by which a later version is found to continue it
 * @param pieces the objects that make up a large output, in order; empty for any other file
 * @param grownFrom the version before, if the file has been found to begin with all of it
 */
public record StoredFile(
    String path,
    Role role,
    int rank,
    String key,
    ContentDigest digest,
    Instant modified,
    @JsonProperty(access = JsonProperty.Access.WRITE_ONLY) boolean executable,
    int mode,
    OutputWritePattern writePattern,
    @Nullable String firstHalf,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<StoredPiece> pieces,
    @Nullable ContentDigest grownFrom) {
  /** The rank of a file that was made before the solver started, and that no rank has changed. */
  public static final int EVERY_RANK = -1;

  @JsonCreator
  public StoredFile {
    mode = mode == 0 && executable ? 0755 : mode;
    executable = false;
    writePattern = Objects.requireNonNullElse(writePattern, OutputWritePattern.APPENDED);
    pieces = List.copyOf(Objects.requireNonNullElse(pieces, List.of()));
  }

  /** Returns the objects of the store that hold the file's content, in order. */
  public List<StoredPiece> objects() {
    return pieces.isEmpty() ? List.of(new StoredPiece(key, digest, null)) : pieces;
  }

  public List<String> keys() {
    return objects().stream().map(StoredPiece::key).toList();
  }

  /** Says whether the file is published. */
  @JsonIgnore
  public boolean isResult() {
    return role == Role.OUTPUT || role == Role.KEPT;
  }

  @JsonIgnore
  public boolean isForEveryRank() {
    return rank == EVERY_RANK;
  }

  /** Returns the same content as rank 0's, under another path. */
  public StoredFile movedTo(String place, Role newRole) {
    return new StoredFile(
        place,
        newRole,
        0,
        key,
        digest,
        modified,
        false,
        mode,
        writePattern,
        firstHalf,
        pieces,
        grownFrom);
  }

  public StoredFile withMode(int newMode) {
    return new StoredFile(
        path,
        role,
        rank,
        key,
        digest,
        modified,
        false,
        newMode,
        writePattern,
        firstHalf,
        pieces,
        grownFrom);
  }

  /** What a file is to the job. */
  public enum Role {
    /** Came from the job's folder, and is unchanged. */
    INPUT,
    /** Written or changed by the solver. These are the results. */
    OUTPUT,
    /** An output that the solver began again after a resume. It is published, and not restored. */
    KEPT,
    /** Part of the state from which the solver resumes. */
    DUMP
  }
}
