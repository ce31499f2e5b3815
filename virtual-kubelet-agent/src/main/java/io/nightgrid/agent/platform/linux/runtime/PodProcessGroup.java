package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.linux.confinement.ProcessConfinement.Group;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The processes in one confined group, of which the agent starts one at a time. Signals may come
 * from any thread, at any time, also twice, and wait for nothing.
 */
final class PodProcessGroup {
  private static final Logger LOG = LoggerFactory.getLogger(PodProcessGroup.class);
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);

  private final Group group;
  private final PodLogWriter log;
  private volatile boolean stopRequested;
  private volatile boolean killed;
  private volatile @Nullable ProcessHandle current;
  private @Nullable Thread recorder;

  PodProcessGroup(Group group, PodLogWriter log) {
    this.group = group;
    this.log = log;
  }

  Group group() {
    return group;
  }

  Process start(ProcessBuilder command) throws IOException {
    // The command enters its folder while it still has the agent's rights.
    ScratchDirectoryManager.requireFolder(command.directory().toPath());
    Process process = command.start();
    current = process.toHandle();
    // A signal sent before the line above reached no process. The new one has nothing to save yet.
    if (stopRequested) {
      kill();
    }
    recorder = DaemonThreads.start("pod-log", () -> log.record(process.getInputStream()));
    return process;
  }

  /** Runs a hook to its end, and returns what went wrong, if anything did. */
  Optional<String> runHook(ProcessBuilder command, Duration limit)
      throws IOException, InterruptedException {
    Process process = start(command);
    if (!process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS)) {
      kill();
      killUntilGone(group::kill);
      return Optional.of(
          "did not end within jobs.hookTimeLimit, " + limit.toMillis() / 1000.0 + " s");
    }
    awaitOutput();
    return process.exitValue() == 0
        ? Optional.empty()
        : Optional.of("ended with code %d (%s)".formatted(process.exitValue(), log.lastLine()));
  }

  /**
   * Waits a while for a process to end, and returns its exit code if it has. One that has been
   * killed counts as ended, since it may never go while it waits for a file server.
   */
  OptionalInt pollExit(Process process) throws InterruptedException {
    boolean killedBefore = killed;
    if (process.waitFor(1, TimeUnit.SECONDS)) {
      return OptionalInt.of(process.exitValue());
    }
    return killedBefore ? OptionalInt.of(PodRunState.Finished.KILLED) : OptionalInt.empty();
  }

  void awaitOutput() throws InterruptedException {
    if (recorder != null) {
      recorder.join(1000);
    }
  }

  void terminate() {
    stopRequested = true;
    Optional.ofNullable(current).ifPresent(ProcessHandle::destroy);
  }

  /** The launcher goes first, or it would blame the solver for dying. */
  void kill() {
    stopRequested = true;
    killed = true;
    ProcessHandle first = current;
    if (first != null && first.isAlive()) {
      // Dying takes CPU time, and the owner is waiting for the memory.
      ProcfsReader.restoreSessionPriority(first.pid());
      first.destroyForcibly();
    }
    try {
      group.kill();
    } catch (IOException e) {
      LOG.warn("A pod's processes can't be killed yet: {}", e.toString());
    }
  }

  List<Long> members() {
    try {
      return group.members();
    } catch (IOException released) {
      return List.of();
    }
  }

  /** Kills processes, and says whether it found any. */
  interface KillPass {
    boolean kill() throws IOException;
  }

  /** Needs two empty passes in a row, since one can miss a process that forks and exits. */
  static void killUntilGone(KillPass pass) throws IOException, InterruptedException {
    long started = System.nanoTime();
    for (int empty = 0; empty < 2; empty = pass.kill() ? 0 : empty + 1) {
      if (System.nanoTime() - started > KILL_TIMEOUT.toNanos()) {
        throw new IOException("Killed processes don't end. They may be waiting for a file server.");
      }
      Thread.sleep(10);
    }
  }
}
