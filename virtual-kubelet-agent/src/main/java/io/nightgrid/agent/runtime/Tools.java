package io.nightgrid.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** Runs the system's own programs, with nothing of the agent's environment. */
final class Tools {
  private static final String PATH = "/usr/local/bin:/usr/bin:/bin";

  private Tools() {}

  static ProcessBuilder command(List<String> words) {
    var builder = new ProcessBuilder(words).directory(new File("/")).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(Map.of("PATH", PATH, "LANG", "C.UTF-8"));
    return builder;
  }

  /** Runs a program to its end, and throws what it printed if it fails. */
  static void run(String... words) throws IOException {
    Process process = command(List.of(words)).start();
    process.getOutputStream().close();
    try (InputStream output = process.getInputStream()) {
      String said = new String(output.readNBytes(500), UTF_8).strip();
      output.transferTo(OutputStream.nullOutputStream());
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(said);
      }
    }
  }
}
