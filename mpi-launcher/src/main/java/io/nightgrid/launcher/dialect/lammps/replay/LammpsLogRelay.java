package io.nightgrid.launcher.dialect.lammps.replay;

import static io.nightgrid.solverinput.lammps.LammpsSyntax.BYTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies what LAMMPS logs to the log that the input has named. It leaves out Nightgrid's commands,
 * and joins the pieces of a run that a checkpoint has split into one table.
 */
final class LammpsLogRelay {
  private static final String HALT = "Fix halt condition for fix-id ";
  private static final String SUMMARY = "Loop time of ";
  private static final String NONE = "none";

  private final Path workDir;
  private final Path source;
  private final List<String> heldSummary = new ArrayList<>();
  private String target = NONE;
  private long linesRead;
  private int linesToSkip;
  private boolean inRun;
  private boolean haltedByLauncher;
  private boolean haltedByInput;

  LammpsLogRelay(Path workDir) {
    this.workDir = workDir;
    this.source = workDir.resolve(LammpsControlChannel.LOG);
  }

  synchronized String target() {
    return target;
  }

  synchronized void open(String name, boolean append) throws IOException {
    if (!name.equals(NONE) && !append) {
      Files.writeString(workDir.resolve(LammpsSyntax.path(name)), "");
    }
    target = name;
  }

  /** Copies all that is new, while LAMMPS waits or after it has ended. */
  synchronized void copyAll() throws IOException {
    inRun = false;
    copy(true);
    Files.writeString(source, "");
    linesRead = 0;
  }

  synchronized void beginRun() {
    inRun = true;
  }

  /** Copies what is new during a run, except the last line, which may be incomplete. */
  synchronized void copyWholeLines() throws IOException {
    if (inRun) {
      copy(false);
    }
  }

  private void copy(boolean withLast) throws IOException {
    try (var in = Files.newBufferedReader(source, BYTES);
        Writer out = writer()) {
      String next = in.readLine();
      for (long number = 0; next != null; number++) {
        String line = next;
        next = in.readLine();
        if (number >= linesRead && (withLast || next != null)) {
          linesRead++;
          if (belongsInLog(line)) {
            out.write(line + "\n");
          }
        }
      }
    }
  }

  private boolean belongsInLog(String line) {
    if (line.startsWith(HALT + LammpsControlChannel.HALT_ID + " ")) {
      haltedByLauncher = true;
      return false;
    }
    haltedByInput |= line.startsWith(HALT);
    if (line.contains(LammpsSyntax.MARK) && !line.startsWith("ERROR")) {
      return false;
    }
    if (linesToSkip > 0 && !line.startsWith("ERROR")) {
      linesToSkip--;
      return false;
    }
    if (haltedByLauncher && (!heldSummary.isEmpty() || line.startsWith(SUMMARY))) {
      heldSummary.add(line);
      return false;
    }
    return true;
  }

  /** Says who ended the run that was just copied, and writes its summary if it won't go on. */
  synchronized Halts endRun(boolean stepsAreLeft) throws IOException {
    var halts = new Halts(haltedByLauncher, haltedByInput);
    if (!heldSummary.isEmpty() && (haltedByInput || !stepsAreLeft)) {
      try (Writer out = writer()) {
        out.write(String.join("\n", heldSummary) + "\n");
      }
    }
    heldSummary.clear();
    haltedByLauncher = false;
    haltedByInput = false;
    return halts;
  }

  /**
   * Drops what LAMMPS has logged for Nightgrid's own commands.
   *
   * @param runGoesOn whether a run follows that repeats the heading and the row of the last one
   */
  synchronized void discard(boolean runGoesOn) throws IOException {
    int heading = 0;
    for (String line : Files.readAllLines(source, BYTES)) {
      if (line.startsWith("Per MPI rank memory")) {
        heading = 0;
      } else if (line.startsWith(SUMMARY)) {
        linesToSkip = runGoesOn ? heading : 0;
      } else if (!line.startsWith("WARNING")) {
        heading++;
      }
    }
    Files.writeString(source, "");
    linesRead = 0;
  }

  private Writer writer() throws IOException {
    return target.equals(NONE)
        ? Writer.nullWriter()
        : Files.newBufferedWriter(
            workDir.resolve(LammpsSyntax.path(target)), BYTES, CREATE, APPEND);
  }

  /** Whose {@code fix halt} has ended a run. */
  record Halts(boolean byLauncher, boolean byInput) {}
}
