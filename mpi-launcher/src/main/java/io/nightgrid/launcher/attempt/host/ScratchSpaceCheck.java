package io.nightgrid.launcher.attempt.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Detects a full or failing scratch disk, which is a fault of the host and not of the job. */
public final class ScratchSpaceCheck {
  /** MPI frees its own files in scratch as it ends, so a disk that was full has this much again. */
  private static final long FREED_BYTES = 16 << 20;

  private static final long FREED_BYTES_PER_RANK = 8 << 20;

  private static final Pattern FULL_DISK =
      Pattern.compile("(?i)No space left on device|Disk quota exceeded");

  /** LAMMPS and Fortran's runtime report some failed writes without the system's reason. */
  private static final Pattern FAILED_WRITE =
      Pattern.compile("(?i)(I/O|Input/output) error|error (while |during )?writ");

  private ScratchSpaceCheck() {}

  /** Solvers ignore failed writes, so on a full disk neither a dump nor an exit can be trusted. */
  static void checkNotFull(Path scratch, int ranks) throws IOException {
    if (scratch.toFile().getUsableSpace() < FREED_BYTES + ranks * FREED_BYTES_PER_RANK) {
      throw new IOException(
          "The scratch disk is full, so what the solver wrote last is not used. If this keeps"
              + " happening, raise spec.requires.scratch.");
    }
  }

  /** Says whether a solver's message names a disk error. The disk may have room again by now. */
  public static boolean mentionsDiskError(String message) {
    return mentionsFullDisk(message) || FAILED_WRITE.matcher(message).find();
  }

  public static boolean mentionsFullDisk(String message) {
    return FULL_DISK.matcher(message).find();
  }
}
