package io.nightgrid.launcher.dialect;

import static io.nightgrid.launcher.lammps.PausePoints.RESTART;
import static io.nightgrid.launcher.lammps.ScriptSession.STATE;

import io.nightgrid.launcher.lammps.PausePoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Gets restart files from LAMMPS, which waits at each until its outputs have been listed. */
final class LammpsDumps implements Dumps {
  /** An empty file that stands for the dump of a finished job, so that another can extend it. */
  static final String END = "nightgrid.end";

  private final Path workDir;
  private volatile PausePoints pauses;
  private volatile boolean inputWritesLastDump;

  /** When the restart file that the run began with was written; 0 for none. */
  private volatile long restoredAt;

  LammpsDumps(Path workDir, PausePoints pauses) {
    this.workDir = workDir;
    this.pauses = pauses;
  }

  /** Takes the way to pause that suits the input, once that is in place. */
  void use(PausePoints chosen, boolean inputPausesItself) {
    pauses = chosen;
    inputWritesLastDump = inputPausesItself;
    restoredAt = workDir.resolve(RESTART).toFile().lastModified();
  }

  @Override
  public void request(boolean last) throws IOException {
    pauses.request(last);
  }

  @Override
  public Optional<Dump> poll(Surveyor hosts) throws IOException {
    return pauses.pausedAt().stream()
        .mapToObj(step -> new Dump(pauses.dumpName(), "step " + step))
        .findFirst();
  }

  @Override
  public Optional<Dump> atEnd(Surveyor hosts) throws IOException {
    long writtenAt = workDir.resolve(RESTART).toFile().lastModified();
    if (writtenAt != 0 && writtenAt != restoredAt) {
      return Optional.of(new Dump(RESTART, "the end of the run"));
    }
    if (inputWritesLastDump) {
      return Optional.empty();
    }
    Files.writeString(workDir.resolve(END), "");
    return Optional.of(new Dump(END, "the end of the run"));
  }

  /** Rank 0 writes the only restart file, and has closed it before the dump is announced. */
  @Override
  public boolean claim(Dump dump) {
    return true;
  }

  @Override
  public void release() throws IOException {
    pauses.release();
  }

  @Override
  public Optional<String> trouble() {
    return pauses.trouble();
  }

  @Override
  public String adviceWhenOverdue() {
    return trouble().orElse("docs/lammps.md says where LAMMPS can take a checkpoint.");
  }

  @Override
  public boolean isDumpFile(String path) {
    return Set.of(RESTART, STATE, END).contains(path);
  }

  @Override
  public boolean belongsTo(Dump dump, String path) {
    return path.equals(dump.name()) || (dump.name().equals(STATE) && path.equals(RESTART));
  }

  @Override
  public OptionalInt rankOf(String path) {
    return isDumpFile(path) ? OptionalInt.of(0) : OptionalInt.empty();
  }
}
