package io.nightgrid.e2e.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

/**
 * A temporary folder and the daemons started in it. All of it goes when the sandbox is closed or
 * the JVM is asked to exit; only the logs stay, under {@code target/logs} in the checkout.
 */
public final class ProcessSandbox implements AutoCloseable {
  private final Path folder;
  private final Path logs;
  private final Deque<BackgroundProcess> daemons = new ArrayDeque<>();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private volatile boolean closed;

  private ProcessSandbox(String name) {
    folder =
        UncheckedFiles.publicFolder(Uncheck.get(() -> Files.createTempDirectory("nightgrid-")));
    logs = CheckoutPaths.file("target/logs/" + name);
    UncheckedFiles.remove(logs);
    UncheckedFiles.publicFolder(logs);
  }

  /** Makes a sandbox whose name is that of its folder of logs. */
  public static ProcessSandbox create(String name) {
    var sandbox = new ProcessSandbox(name);
    Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close, "close-" + name));
    return sandbox;
  }

  /**
   * Starts a cluster that is to outlive the caller, in a new sandbox. If that fails part-way, the
   * processes that were started are stopped at once, and not only when the JVM exits.
   */
  public static <T> T createAndStart(String name, Function<ProcessSandbox, T> start) {
    ProcessSandbox sandbox = create(name);
    try {
      return start.apply(sandbox);
    } catch (RuntimeException | Error failure) {
      try (sandbox) {
        throw failure;
      }
    }
  }

  public static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path folder() {
    return folder;
  }

  /** Makes a folder in the sandbox that the job's user may enter. */
  public Path publicFolder(String name) {
    return UncheckedFiles.publicFolder(folder.resolve(name));
  }

  public Path logs() {
    return logs;
  }

  public boolean isClosed() {
    return closed;
  }

  public BackgroundProcess start(String name, String... command) {
    return start(name, List.of(command), Map.of());
  }

  public synchronized BackgroundProcess start(
      String name, List<String> command, Map<String, String> environment) {
    if (closed) {
      throw new IllegalStateException("The cluster is shutting down.");
    }
    var daemon = new BackgroundProcess(command, environment, folder, logs.resolve(name + ".log"));
    daemons.push(daemon);
    daemon.start();
    return daemon;
  }

  /** Has something undone, such as a mount, after the daemons have ended. The last comes first. */
  public synchronized void atClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  /** Returns the processes whose working directory is in the given folder, whoever started them. */
  public static List<ProcessHandle> processesIn(Path folder) {
    return ProcessHandle.allProcesses().filter(process -> worksIn(process, folder)).toList();
  }

  private static boolean worksIn(ProcessHandle process, Path folder) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")).startsWith(folder);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      daemons.forEach(BackgroundProcess::close);
      cleanUps.forEach(Runnable::run);
      // Ranks die with their agent. Until they have, they may still write.
      Poller.until("every rank has ended", () -> processesIn(folder.resolve("hosts")).isEmpty());
      UncheckedFiles.remove(folder);
    }
  }
}
