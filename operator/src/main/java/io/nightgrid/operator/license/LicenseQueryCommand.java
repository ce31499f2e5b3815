package io.nightgrid.operator.license;

import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Asks a site's program how many license seats are free. */
final class LicenseQueryCommand {
  private static final Pattern FILE_NAME = Pattern.compile("\\w[-.\\w]*");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final int MAX_OUTPUT_BYTES = 200;

  private LicenseQueryCommand() {}

  /**
   * Runs only a program from the folder, so that permission to edit a Solver isn't permission to
   * run any command beside the order-signing key.
   *
   * @throws IOException with a message that stays the same from run to run
   */
  static int freeSeats(Path folder, List<String> command, Duration timeout)
      throws IOException, InterruptedException {
    String name = command.get(0);
    if (!FILE_NAME.matcher(name).matches() || !Files.isExecutable(folder.resolve(name))) {
      throw new IOException("The operator has no program %s in %s.".formatted(name, folder));
    }
    var builder =
        new ProcessBuilder(new ArrayList<>(command)).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.command().set(0, folder.resolve(name).toString());
    Process process = builder.start();
    try (InputStream output = process.getInputStream()) {
      process.getOutputStream().close();
      if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new IOException(
            "%s gave no answer in %s.".formatted(name, ApiValueFormat.of(timeout)));
      }
      if (process.exitValue() != 0) {
        throw new IOException("%s ended with exit code %d.".formatted(name, process.exitValue()));
      }
      // A leftover child process may hold the pipe open, so only the available bytes are read.
      byte[] bytes = output.readNBytes(Math.min(output.available(), MAX_OUTPUT_BYTES));
      String text = new String(bytes, StandardCharsets.UTF_8).strip();
      if (!NUMBER.matcher(text).matches()) {
        throw new IOException(name + " must print the number of free seats, and nothing else.");
      }
      return Integer.parseInt(text);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
