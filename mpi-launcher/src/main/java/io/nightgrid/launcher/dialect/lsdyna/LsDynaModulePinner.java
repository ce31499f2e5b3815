package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Pins the libraries that {@code *MODULE_LOAD} finds outside the deck's copy. Their checksums are
 * an input of the job, so each checkpoint carries them, and a resume needs no deck to find them.
 */
record LsDynaModulePinner(LsDynaJobContext job) {
  private static final String PINS = "nightgrid.modules";

  void pin(LsDynaDeck deck) throws IOException {
    var lines = new StringBuilder();
    for (Path module : deck.modules()) {
      for (Path library : candidatesFor(module)) {
        if (Files.isRegularFile(library)) {
          lines.append(ContentDigest.of(library).id()).append(' ').append(library).append('\n');
          break;
        }
      }
    }
    AtomicFiles.write(job.workDir().resolve(PINS), lines.toString());
  }

  private List<Path> candidatesFor(Path module) {
    return module.isAbsolute()
        ? List.of(module)
        : Pattern.compile(":")
            .splitAsStream(job.variable("LD_LIBRARY_PATH").orElse(""))
            .map(folder -> Path.of(folder).resolve(module))
            .filter(Path::isAbsolute)
            .toList();
  }

  /**
   * Refuses to resume with other code than that which wrote the dump.
   *
   * @throws IOException if this host lacks a library, which other hosts may have
   */
  void check() throws IOException, JobSetupException {
    Path pins = job.workDir().resolve(PINS);
    for (String line : Files.exists(pins) ? Files.readAllLines(pins) : List.<String>of()) {
      String[] pin = line.split(" ", 2);
      if (!ContentDigest.of(Path.of(pin[1])).id().equals(pin[0])) {
        throw new JobSetupException(
            ("The library %s of *MODULE_LOAD is not the one with which the job began. Put the old"
                    + " one back and retry, or submit a new job.")
                .formatted(pin[1]));
      }
    }
  }
}
