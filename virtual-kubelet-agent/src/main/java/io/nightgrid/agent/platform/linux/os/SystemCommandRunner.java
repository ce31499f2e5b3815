package io.nightgrid.agent.platform.linux.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** Runs the system's own programs, with nothing of the agent's environment. */
public final class SystemCommandRunner {
  private static final String PATH = "/usr/local/bin:/usr/bin:/bin";

  private static final int MAX_OUTPUT_BYTES = 1 << 20;

  private SystemCommandRunner() {}

  public static ProcessBuilder command(List<String> argv) {
    var builder = new ProcessBuilder(argv).directory(new File("/")).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(Map.of("PATH", PATH, "LANG", "C.UTF-8"));
    return builder;
  }

  /** Runs a program to its end, and throws what it printed if it fails. */
  public static void run(String... argv) throws IOException {
    output(command(List.of(argv)));
  }

  /** Runs a program to its end, and returns what it printed, or throws that if it fails. */
  public static byte[] output(ProcessBuilder command) throws IOException {
    Process process = command.start();
    process.getOutputStream().close();
    try (InputStream output = process.getInputStream()) {
      byte[] printed = output.readNBytes(MAX_OUTPUT_BYTES);
      output.transferTo(OutputStream.nullOutputStream());
      if (process.waitFor() != 0) {
        throw new IOException(new String(printed, 0, Math.min(500, printed.length), UTF_8).strip());
      }
      return printed;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
