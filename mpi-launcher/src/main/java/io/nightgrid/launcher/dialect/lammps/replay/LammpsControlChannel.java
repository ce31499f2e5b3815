package io.nightgrid.launcher.dialect.lammps.replay;

import static io.nightgrid.solverinput.lammps.LammpsSyntax.BYTES;
import static io.nightgrid.solverinput.lammps.LammpsSyntax.MARK;
import static java.nio.file.StandardOpenOption.WRITE;

import io.nightgrid.common.AtomicFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The files through which LAMMPS and the launcher talk. They are never saved or published.
 *
 * <p>LAMMPS prints a question into one named pipe, and includes the answer from another. Rank 0
 * alone reads scripts and passes each line on, so all ranks act alike.
 */
public final class LammpsControlChannel {
  public static final String FOLDER = MARK;
  static final String SCRIPT = FOLDER + "script";
  static final String RESUME = FOLDER + "resume";
  static final String LOG = FOLDER + "log";
  static final String HALT_ID = "nightgrid_halt";

  private static final String JOURNAL = FOLDER + "journal";
  private static final String QUESTION = FOLDER + "question";
  private static final String ANSWER = FOLDER + "answer";
  private static final String COMMANDS = FOLDER + "commands";
  private static final String SWITCH = FOLDER + "switch";

  private final Path workDir;
  private boolean halting;

  LammpsControlChannel(Path workDir) {
    this.workDir = workDir;
  }

  void create() throws IOException {
    Files.createDirectories(workDir.resolve(FOLDER));
    Files.writeString(workDir.resolve(JOURNAL), "");
    Files.writeString(workDir.resolve(LOG), "");
    link(false);
    var mkfifo = new ProcessBuilder("mkfifo", QUESTION, ANSWER).directory(workDir.toFile());
    try {
      if (mkfifo.inheritIO().start().waitFor() != 0) {
        throw new IOException("No named pipe can be made in " + workDir.resolve(FOLDER));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /**
   * Returns the fix that ends a run when {@link #setHalting} says so. A test for a file would be
   * made by each rank for itself. Free disk space is the one fact from outside that rank 0 measures
   * for all, so the switch is a link to a file system that has some, or to one that has none.
   */
  static String haltFix(long everySteps) {
    return "fix %s all halt %d diskfree > 0 path %s".formatted(HALT_ID, everySteps, SWITCH);
  }

  void setHalting(boolean wanted) throws IOException {
    if (wanted != halting) {
      link(wanted);
      halting = wanted;
    }
  }

  private void link(boolean toFreeSpace) throws IOException {
    AtomicFiles.symlink(workDir.resolve(SWITCH), Path.of(toFreeSpace ? "." : "/proc"));
  }

  /** Returns the command that adds a line to the journal, with its variables replaced. */
  static String journalCommand(String line) {
    return "print \"\"\"%s \"\"\" append %s screen no".formatted(line, JOURNAL);
  }

  /** Returns the commands that ask, and do as they are answered. */
  static List<String> ask(String question) {
    return ask(question, "include");
  }

  /** Opening the log again makes LAMMPS write out what it has buffered. */
  private static List<String> ask(String question, String follow) {
    return List.of(
        "log %s append".formatted(LOG),
        "print \"\"\"%s \"\"\" file %s screen no".formatted(question, QUESTION),
        follow + " " + ANSWER);
  }

  String awaitQuestion() throws IOException {
    return Files.readString(workDir.resolve(QUESTION), BYTES).strip();
  }

  /** Returns the journal's new lines, while LAMMPS waits for an answer. */
  List<String> takeJournal() throws IOException {
    List<String> lines = Files.readAllLines(workDir.resolve(JOURNAL), BYTES);
    if (!lines.isEmpty()) {
      Files.writeString(workDir.resolve(JOURNAL), "");
    }
    return lines;
  }

  /** Has LAMMPS do these commands, and go on with the script. */
  void answer(List<String> commands) throws IOException {
    Files.write(workDir.resolve(ANSWER), commands, BYTES, WRITE);
  }

  /** Has LAMMPS do these commands and ask again. Jumps close the pipe first, and nest nothing. */
  void answerAndAsk(List<String> commands, String question) throws IOException {
    var lines = new ArrayList<>(commands);
    lines.addAll(ask(question, "jump"));
    write(COMMANDS, lines);
    answer(List.of("jump " + COMMANDS));
  }

  /** Writes a new file, as LAMMPS may still have the old one open. */
  void write(String name, List<String> lines) throws IOException {
    Files.deleteIfExists(workDir.resolve(name));
    Files.write(workDir.resolve(name), lines, BYTES);
  }
}
