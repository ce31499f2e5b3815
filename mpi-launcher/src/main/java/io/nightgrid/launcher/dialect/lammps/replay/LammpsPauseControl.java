package io.nightgrid.launcher.dialect.lammps.replay;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;

/** A way to have LAMMPS write a restart file, and wait until its outputs have been listed. */
public interface LammpsPauseControl {
  String RESTART = "nightgrid.restart";

  /** Returns the file that names a checkpoint of this kind. */
  String dumpName();

  /** Asks LAMMPS to pause where it next can. After the last request it will be ended. */
  void request(boolean last) throws IOException;

  /** Returns the step at which LAMMPS waits, once the checkpoint's files are whole. */
  OptionalLong pausedAt() throws IOException;

  void release() throws IOException;

  /** Says what keeps LAMMPS from pausing as it was asked to. */
  default Optional<String> problem() {
    return Optional.empty();
  }
}
