package io.nightgrid.launcher.dialect.lammps.replay;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Continues the files of fixes that are defined again. Such a fix would empty its file or repeat
 * its heading, so it writes to a file of Nightgrid's, whose new rows are appended after each run.
 */
final class LammpsFixOutputAppender {
  private final Path workDir;
  private final Map<String, Diversion> byFix = new LinkedHashMap<>();
  private int count;

  LammpsFixOutputAppender(Path workDir) {
    this.workDir = workDir;
  }

  /** Returns the command that defines a fix again, with its file diverted. */
  synchronized String divert(LammpsCommand fix) {
    String source = LammpsControlChannel.FOLDER + "rows-" + count++;
    byFix.put(fix.word(1), new Diversion(workDir.resolve(source), fileOf(fix), headingLines(fix)));
    return writingTo(source, fix);
  }

  /** LAMMPS writes a heading out only with the first row, so a file with no row is still empty. */
  boolean hasWritten(LammpsCommand fix) {
    return fix.output().isPresent() && fileOf(fix).toFile().length() > 0;
  }

  private Path fileOf(LammpsCommand fix) {
    return workDir.resolve(LammpsSyntax.path(fix.output().orElseThrow()));
  }

  static String writingTo(String file, LammpsCommand fix) {
    var words = new ArrayList<>(fix.words());
    words.set(fix.outputIndex(), file);
    return LammpsSyntax.line(words);
  }

  private static int headingLines(LammpsCommand fix) {
    if (fix.isFix("print")) {
      return 1;
    }
    return fix.isFix("ave/time") && !fix.after("mode").orElse("").equals("vector") ? 2 : 3;
  }

  /** Skips the rows that were written a second time for the step of the checkpoint. */
  synchronized void discard() {
    for (Diversion diversion : byFix.values()) {
      diversion.copied = diversion.source.toFile().length();
    }
  }

  /** Appends the new rows, while LAMMPS waits or after it has ended. */
  synchronized void copy() throws IOException {
    for (Diversion diversion : byFix.values()) {
      long length = diversion.source.toFile().length();
      if (length > diversion.copied) {
        diversion.copyRest();
        diversion.copied = length;
      }
    }
  }

  private static final class Diversion {
    private final Path source;
    private final Path target;
    private final int headingLines;
    private long copied;

    Diversion(Path source, Path target, int headingLines) {
      this.source = source;
      this.target = target;
      this.headingLines = headingLines;
    }

    void copyRest() throws IOException {
      try (InputStream in = new BufferedInputStream(Files.newInputStream(source));
          OutputStream out = Files.newOutputStream(target, CREATE, APPEND)) {
        in.skipNBytes(copied);
        int lines = copied == 0 ? headingLines : 0;
        while (lines > 0) {
          int next = in.read();
          lines -= next == '\n' || next < 0 ? 1 : 0;
        }
        in.transferTo(out);
      }
    }
  }
}
