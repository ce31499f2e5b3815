package io.nightgrid.bridge.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.logs.StoredLogReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints what the solver has written on desktops, from the job's store. */
final class SolverOutputPrinter {
  private static final Path STANDARD_OUTPUT = Path.of("/proc/self/fd/1");
  private static final int SEARCHED_BYTES = 4 << 20;

  private final StoredLogReader reader;

  /** Skips what earlier starts have printed, unless the batch system has emptied the file since. */
  SolverOutputPrinter(RunRecord run) throws IOException {
    reader = new StoredLogReader(run.store());
    String heading = "The solver's run %s began on desktops.".formatted(run.runId());
    if (hasPrinted(heading)) {
      reader.readLast(0, line -> {});
    } else {
      PodLog.info(heading);
    }
  }

  private static boolean hasPrinted(String line) throws IOException {
    if (!Files.isRegularFile(STANDARD_OUTPUT) || !Files.isReadable(STANDARD_OUTPUT)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(STANDARD_OUTPUT)) {
      return new String(in.readNBytes(SEARCHED_BYTES), UTF_8).contains(line);
    }
  }

  void printNew() {
    try {
      reader.read(System.out::println);
    } catch (IOException storeUnreachable) {
      // The next call goes on from the same line.
    }
  }
}
