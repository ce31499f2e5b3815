package io.nightgrid.agent.platform.linux.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Confinement that needs no privilege: a pod's processes carry a number as their limit on file
 * locks. Linux ignores that limit, but hands it down through fork, exec and setsid.
 *
 * <p>Unlike a variable in the environment, the mark survives {@code env -i}, and reading it can't
 * hang on a process that waits for a file server. A process can remove the mark on purpose.
 */
public final class UnprivilegedConfinement implements ProcessConfinement {
  /**
   * Waits for its input to close, which only the agent's death does, then kills what has the mark
   * or is listed in the given file. The second round is for a process that was still being started.
   */
  private static final String GUARD =
      """
      read -r _
      for round in 1 2; do
        while pids=$({ cat "$2" 2>/dev/null
            grep -lsE "^Max file locks +[0-9]+ +$1 " /proc/[0-9]*/limits | cut -d/ -f3; } |
            while read -r pid; do
              grep -qs '^State:.[^ZX]' "/proc/$pid/status" && echo "$pid"
            done); [ -n "$pids" ]; do
          kill -KILL $pids
          sleep 0.05
        done
        sleep 1
      done
      """;

  private static final int SERIALS = 100_000_000;
  private static final int MARK_DIGITS = 18;

  /** The first ten digits of each mark. They outlast a restart, and differ between agents. */
  private final String agentMark;

  private final AtomicInteger serial =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(SERIALS));

  /** Takes the folder that no other agent on this machine uses. */
  public UnprivilegedConfinement(Path stateDir) {
    long hash =
        UUID.nameUUIDFromBytes(stateDir.toString().getBytes(UTF_8)).getLeastSignificantBits();
    agentMark = Long.toString(1_000_000_000L + Math.floorMod(hash, 9_000_000_000L));
  }

  String agentMark() {
    return agentMark;
  }

  @Override
  public Group createGroup(long memoryLimitBytes) throws IOException {
    return createGroup(Path.of("/dev/null"));
  }

  /** Takes a file that lists more processes to kill if the agent dies. */
  Group createGroup(Path members) throws IOException {
    String mark =
        agentMark + String.format(Locale.ROOT, "%08d", serial.incrementAndGet() % SERIALS);
    // In a session of its own, the guard outlives a signal to the agent's process group.
    var argv = List.of("setsid", "sh", "-c", GUARD, "nightgrid-guard", mark, members.toString());
    Process guard = SystemCommandRunner.command(argv).redirectOutput(Redirect.DISCARD).start();
    return new MarkedGroup(mark, guard);
  }

  @Override
  public boolean contains(long pid) {
    return isMarked(pid, agentMark);
  }

  @Override
  public boolean killLeftovers() throws IOException {
    return killAll(agentMark, 0);
  }

  /** Takes a pod's whole mark, or the digits that all of an agent's marks begin with. */
  private static boolean isMarked(long pid, String prefix) {
    String mark = ProcfsReader.lockLimit(pid);
    return mark.length() == MARK_DIGITS && mark.startsWith(prefix);
  }

  private static boolean killAll(String prefix, long firstPid) throws IOException {
    boolean found = false;
    for (long pid : ProcfsReader.pidsFrom(firstPid)) {
      if (isMarked(pid, prefix)) {
        // A handle is tied to one process. Checking again after taking it rules out a reused id.
        Optional<ProcessHandle> handle = ProcessHandle.of(pid);
        if (ProcfsReader.stat(pid).isPresent() && isMarked(pid, prefix)) {
          if (handle.isPresent()) {
            handle.get().destroyForcibly();
          }
          found = true;
        }
      }
    }
    return found;
  }

  private record MarkedGroup(String mark, Process guard) implements Group {
    @Override
    public List<String> commandPrefix() {
      return List.of("prlimit", "--locks=" + mark + ":" + mark, "--");
    }

    @Override
    public List<Long> members() throws IOException {
      return ProcfsReader.pids().stream().filter(pid -> isMarked(pid, mark)).toList();
    }

    @Override
    public boolean ranOutOfMemory() {
      return false;
    }

    @Override
    public boolean kill() throws IOException {
      // The pod's ids follow its guard's, so its ranks are killed before older processes are read.
      return killAll(mark, guard.pid());
    }

    @Override
    public void close() {
      guard.destroyForcibly();
    }
  }
}
