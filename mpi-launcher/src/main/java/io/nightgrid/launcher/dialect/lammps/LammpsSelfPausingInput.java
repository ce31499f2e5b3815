package io.nightgrid.launcher.dialect.lammps;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.launcher.dialect.lammps.replay.LammpsControlChannel;
import io.nightgrid.launcher.dialect.lammps.replay.LammpsPauseControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * Pauses an input that resumes by itself, by way of the script {@code ${nightgrid_pause}} that it
 * includes between its runs. The script is empty until a checkpoint is wanted.
 *
 * <p>Rank 0 alone reads scripts, and passes each line on. So all ranks act at the same step, which
 * a test for a file on each rank could not ensure. Paths are relative, because LAMMPS splits the
 * values of variables at spaces.
 */
record LammpsSelfPausingInput(Path workDir) implements LammpsPauseControl {
  static final String PAUSE = LammpsControlChannel.FOLDER + "pause";
  private static final String STEP = LammpsControlChannel.FOLDER + "step";
  private static final String HOLD = LammpsControlChannel.FOLDER + "hold";
  private static final String DUMP_SCRIPT =
      """
      write_restart %s
      shell sh %s $(step:%%.0f)
      """
          .formatted(RESTART, HOLD);

  /** Announces the dump, then keeps the outputs as they are until the launcher has listed them. */
  private static final String HOLD_SCRIPT =
      """
      echo "$1" >%1$s.new && mv %1$s.new %1$s
      while [ -e %1$s ]; do sleep 0.02; done
      """
          .formatted(STEP);

  void install() throws IOException {
    Files.createDirectories(workDir.resolve(LammpsControlChannel.FOLDER));
    Files.writeString(workDir.resolve(HOLD), HOLD_SCRIPT);
    Files.writeString(workDir.resolve(PAUSE), "");
  }

  @Override
  public String dumpName() {
    return RESTART;
  }

  @Override
  public void request(boolean last) throws IOException {
    AtomicFiles.write(workDir.resolve(PAUSE), DUMP_SCRIPT);
  }

  @Override
  public OptionalLong pausedAt() throws IOException {
    Path step = workDir.resolve(STEP);
    return Files.exists(step)
        ? OptionalLong.of(Long.parseLong(Files.readString(step).strip()))
        : OptionalLong.empty();
  }

  @Override
  public void release() throws IOException {
    // In this order, or the next pause could overwrite the dump while it is being copied.
    AtomicFiles.write(workDir.resolve(PAUSE), "");
    Files.deleteIfExists(workDir.resolve(STEP));
  }
}
