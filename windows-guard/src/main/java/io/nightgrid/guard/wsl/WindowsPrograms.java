package io.nightgrid.guard.wsl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs {@code wsl.exe} and PowerShell. */
public record WindowsPrograms(Path wslExe, Path powerShellExe) {
  static final Duration TIME_LIMIT = Duration.ofMinutes(1);

  /**
   * The {@code wsl.exe} in System32 has been known to fail in a service. This one is its target.
   */
  public static WindowsPrograms installed() {
    return new WindowsPrograms(
        Path.of(System.getenv("ProgramFiles"), "WSL", "wsl.exe"),
        Path.of(
            System.getenv("SystemRoot"),
            "System32",
            "WindowsPowerShell",
            "v1.0",
            "powershell.exe"));
  }

  ProcessBuilder wsl(String... arguments) {
    var builder = new ProcessBuilder(wslExe.toString());
    builder.command().addAll(List.of(arguments));
    // Otherwise it writes its own messages in UTF-16.
    builder.environment().put("WSL_UTF8", "1");
    return builder;
  }

  /** Says whether a PowerShell expression is true. One that fails is not. */
  boolean evaluatesToTrue(String expression, BooleanSupplier cancelled) {
    var command =
        new ProcessBuilder(
            powerShellExe.toString(), "-NoProfile", "-NonInteractive", "-Command", expression);
    return outputOrError(command, cancelled).equals("True");
  }

  static String outputOrError(ProcessBuilder command, BooleanSupplier cancelled) {
    try {
      return run(command, TIME_LIMIT, cancelled);
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /**
   * Returns the output of a command that succeeds. It is killed at its limit, or when cancelled.
   */
  static String run(ProcessBuilder command, Duration limit, BooleanSupplier cancelled)
      throws IOException {
    Process process = command.redirectErrorStream(true).start();
    CompletableFuture<byte[]> output =
        DaemonThreads.call("output", () -> process.getInputStream().readNBytes(1 << 16));
    long start = System.nanoTime();
    try {
      process.getOutputStream().close();
      while (!awaitExitBriefly(process)) {
        if (cancelled.getAsBoolean() || System.nanoTime() - start > limit.toNanos()) {
          throw new IOException(String.join(" ", command.command()) + " did not finish");
        }
      }
    } finally {
      // Unlike the Process, its handle closes no stream.
      process.toHandle().destroyForcibly();
    }
    // A process that it left behind may hold the output open.
    String text =
        new String(output.completeOnTimeout(new byte[0], 5, TimeUnit.SECONDS).join(), UTF_8)
            .strip();
    if (process.exitValue() != 0) {
      throw new IOException(
          "%s failed: %.500s".formatted(String.join(" ", command.command()), text));
    }
    return text;
  }

  /** Waits a tenth of a second at most. */
  static boolean awaitExitBriefly(Process process) throws IOException {
    try {
      return process.waitFor(100, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
