package io.nightgrid.launcher.process;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Starts this launcher's children, and can end all that descend from them. */
public final class ChildProcessTracker {
  /** Inherited even by a process that has left its parent and its session. */
  static final String MARKER = "NIGHTGRID_LAUNCHER_ID";

  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(3);

  /**
   * A new session would do too, but would lose the launcher's low scheduling priority. Of the usual
   * shells only bash makes a group without a terminal.
   */
  private static final String OWN_GROUP_SCRIPT =
      """
      bash=$(command -pv bash) || exec "$@"
      exec "$bash" --posix -c 'set -m; (exec "$@") & set +m; wait $! 2>/dev/null' sh "$@"
      """;

  private final String id = UUID.randomUUID().toString();
  private final List<Process> started = new ArrayList<>();
  private boolean halted;

  /** Starts a process that has exactly this environment and the marker, and no input. */
  public Process start(ProcessBuilder builder, Map<String, String> environment) throws IOException {
    return startWithInput(builder.redirectInput(new File("/dev/null")), environment);
  }

  synchronized Process startWithInput(ProcessBuilder builder, Map<String, String> environment)
      throws IOException {
    if (halted) {
      throw new IOException("The attempt is ending, so nothing more is started.");
    }
    builder.environment().keySet().retainAll(environment.keySet());
    // An inherited value is left alone, as it may be bytes that aren't text.
    environment.forEach(
        (name, value) -> {
          if (!value.equals(builder.environment().get(name))) {
            builder.environment().put(name, value);
          }
        });
    builder.environment().put(MARKER, id);
    Process process = builder.start();
    started.removeIf(earlier -> !earlier.isAlive());
    started.add(process);
    return process;
  }

  /** Kills every descendant of the launcher, and starts no more. */
  public synchronized void halt() throws InterruptedException {
    halted = true;
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
    killStarted();
  }

  /** Kills every process that was started here, with its descendants. */
  public synchronized void killStarted() throws InterruptedException {
    started.stream()
        .filter(Process::isAlive)
        .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    started.clear();
    // One of them may have forked meanwhile. One that is stuck in the kernel dies when it wakes.
    long deadline = System.nanoTime() + KILL_TIMEOUT.toNanos();
    List<ProcessHandle> left = marked();
    while (!left.isEmpty() && System.nanoTime() - deadline < 0) {
      left.forEach(ProcessHandle::destroyForcibly);
      Thread.sleep(10);
      left = marked();
    }
  }

  private List<ProcessHandle> marked() {
    String entry = MARKER + "=" + id;
    return ProcessHandle.allProcesses()
        .filter(process -> new ProcessProcFiles(process).read("environ").contains(entry))
        .toList();
  }

  /** Gives a command a process group of its own, so that its {@code kill 0} spares the launcher. */
  public static List<String> inOwnGroup(List<String> command) {
    var words = new ArrayList<>(List.of("/bin/sh", "-c", OWN_GROUP_SCRIPT, "sh"));
    words.addAll(command);
    return words;
  }
}
