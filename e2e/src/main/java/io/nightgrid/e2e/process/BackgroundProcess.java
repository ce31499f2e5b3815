package io.nightgrid.e2e.process;

import io.nightgrid.common.DaemonThreads;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A long-running process that can be stopped, killed and started again. It has a session of its
 * own, so Ctrl-C doesn't reach it out of turn, and it dies with this JVM.
 */
public final class BackgroundProcess implements AutoCloseable {
  private static final long STOP_SECONDS = 20;

  /** The parent-death signal follows the thread that forked, so that thread must never end. */
  private static final Executor PARENT =
      Executors.newSingleThreadExecutor(DaemonThreads.factory("daemon-parent"));

  private final ProcessBuilder builder;
  private final Path log;
  private @Nullable Process process;

  /** Taken at the start: asked later, Java would wait for any process that has reused the ID. */
  private CompletableFuture<?> exit = CompletableFuture.completedFuture(null);

  private boolean closed;

  public BackgroundProcess(
      List<String> command, Map<String, String> environment, Path folder, Path log) {
    var detached = new ArrayList<>(List.of("setpriv", "--pdeathsig", "KILL", "setsid"));
    detached.addAll(command);
    this.log = log;
    this.builder =
        new ProcessBuilder(detached)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // The client library would send even loopback traffic through a proxy.
    builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
    builder.environment().putAll(environment);
  }

  /** Starts the process, unless it runs already. */
  public synchronized void start() {
    if (closed) {
      throw new IllegalStateException("The cluster is shutting down.");
    }
    if (!isAlive()) {
      process = CompletableFuture.supplyAsync(() -> Uncheck.get(builder::start), PARENT).join();
      exit = process.onExit();
    }
  }

  public synchronized boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** Returns the process of the latest start. */
  public synchronized ProcessHandle handle() {
    return Objects.requireNonNull(process, "The process has not been started.").toHandle();
  }

  public double cpuSeconds() {
    return handle().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Returns the most memory that the process has had resident since it started. */
  public long peakRssMebibytes() {
    return ProcStatusReader.mebibytes(handle().pid(), "VmHWM").orElseThrow().longValue();
  }

  /** Waits for a condition that this process should bring about; fails at once if it exits. */
  public void await(String description, Callable<Boolean> condition) {
    await(description, Poller.LIMIT, condition);
  }

  /** Waits in the same way for a condition that may take longer than most. */
  public void await(String description, Duration limit, Callable<Boolean> condition) {
    Poller.until(
        description,
        limit,
        () -> {
          if (!isAlive()) {
            throw new IllegalStateException(
                "A process exited before %s. Its log %s ends:%n%s"
                    .formatted(description, log, lastLines()));
          }
          return condition.call();
        });
  }

  /** Returns the start of each of the log's last lines, since one may hold a whole stack trace. */
  private String lastLines() {
    List<String> lines = UncheckedFiles.read(log).lines().map("%.600s"::formatted).toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - 10), lines.size()));
  }

  /** Ends the process with no warning, as a crash or a power cut would. */
  public synchronized void kill() {
    if (process != null) {
      process.destroyForcibly();
      exit.join();
    }
  }

  /** Asks the process to end, and kills it if it doesn't. */
  public synchronized void stop() {
    if (process != null) {
      process.destroy();
      exit.copy().completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS).join();
    }
    kill();
  }

  /** Kills the process for good. */
  @Override
  public synchronized void close() {
    closed = true;
    kill();
  }
}
