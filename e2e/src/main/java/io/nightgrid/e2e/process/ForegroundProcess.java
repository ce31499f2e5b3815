package io.nightgrid.e2e.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs a program to its end. */
public final class ForegroundProcess {
  private ForegroundProcess() {}

  public static Result run(String... command) {
    return run(new ProcessBuilder(List.of(command)), "");
  }

  /** Runs the program with the given standard input. */
  public static Result run(ProcessBuilder program, String input) {
    try {
      Process process = program.redirectErrorStream(true).start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Result(program.command(), process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a program printed, on either stream, and how it ended. */
  public record Result(List<String> command, int exitCode, String output) {
    /** Returns the output of a program that must have succeeded. */
    public String orFail() {
      if (exitCode != 0) {
        throw new IllegalStateException(
            "%s exited with %d:%n%s".formatted(String.join(" ", command), exitCode, output));
      }
      return output.stripTrailing();
    }
  }
}
