package io.nightgrid.e2e.bench.ownerreturn;

import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcStatusReader;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Measures how soon a returning owner has the desktop's cores and memory back. */
public final class OwnerReturnBenchmark {
  private static final int TRIALS = 50;
  private static final int RANKS = 4;

  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final String SCRIPT =
      """
      size=$(cat "$NIGHTGRID_JOB_DIR/size")
      for rank in 1 2 3 4; do
        (setsid dd if=/dev/zero of=/dev/null bs="$size" &)
      done
      exec sleep 3600
      """;

  /** The operator avoids a desktop for a while after an eviction, so the job needs several. */
  private static final List<String> DESKTOPS = List.of("ws-1", "ws-2", "ws-3", "ws-4");

  private OwnerReturnBenchmark() {}

  public static void main(String[] args) {
    System.out.printf(
        """
        Method: a real agent, with no cgroup, runs a job of %d busy, daemonised ranks. A line is \
        typed at the owner's pseudo-terminal, and /proc is read each millisecond until every rank \
        has exited. %d trials; then one in which the ranks hold 4 GiB, which is back once they have.
        """,
        RANKS, TRIALS);
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-owner-return")) {
      var cluster = new LocalCluster(sandbox, List.of());
      List<AgentHost> hosts = DESKTOPS.stream().map(cluster::addIdlePriorityDesktop).toList();
      var site = new ExampleSite(cluster);
      ExampleJob job =
          site.prepare("wait", "busy")
              .with("/spec/ranks", RANKS)
              .with("/spec/runTime", "1h")
              .with("/spec/placement/hosts", "Any");
      UncheckedFiles.write(job.folder().resolve("wait.sh"), SCRIPT);
      Path size = UncheckedFiles.writePublic(job.folder().resolve("size"), "1M");
      site.openWindow();
      job.submit();

      long[] millis = LongStream.range(0, TRIALS).map(trial -> trial(hosts, 0)).toArray();
      System.out.println("Milliseconds, in order: " + Arrays.toString(millis));
      Arrays.sort(millis);
      UncheckedFiles.write(size, "1G");
      // The job may have started again before its size was changed.
      trial(hosts, 0);
      long memoryBack = trial(hosts, 1024);
      System.out.printf(
          "{\"trials\":%d,\"p50Millis\":%d,\"p99Millis\":%d,\"memoryBackMillis\":%d}%n",
          TRIALS, millis[TRIALS / 2], millis[(int) Math.ceil(TRIALS * 0.99) - 1], memoryBack);
    }
    System.exit(0);
  }

  private static long trial(List<AgentHost> hosts, long mibPerRank) {
    AgentHost host =
        Poller.forValue(
            "the ranks run",
            () ->
                hosts.stream()
                    .filter(each -> ranksOn(each, mibPerRank).size() == RANKS)
                    .findFirst());
    List<Long> ranks = ranksOn(host, mibPerRank);
    // The key must fall anywhere between two of the agent's polls.
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(100_000_000));

    long typed = System.nanoTime();
    host.terminal().type("");
    while (ranks.stream().anyMatch(OwnerReturnBenchmark::isAlive)) {
      if (System.nanoTime() - typed > TIMEOUT.toNanos()) {
        throw new IllegalStateException("The ranks outlived the owner's return.");
      }
      LockSupport.parkNanos(1_000_000);
    }
    long millis = Duration.ofNanos(System.nanoTime() - typed).toMillis();
    Poller.until("the desktop is clean", host::isClean);
    host.terminal().backdateLastInput();
    return millis;
  }

  private static List<Long> ranksOn(AgentHost host, long leastMiB) {
    return host.jobProcesses().stream()
        .map(ProcessHandle::pid)
        .filter(pid -> ProcStatusReader.field(pid, "Name").equals(Optional.of("dd")))
        .filter(pid -> ProcStatusReader.mebibytes(pid, "VmRSS").orElse(0.0) >= leastMiB)
        .toList();
  }

  /** A process turns into a zombie only after it has given up its memory. */
  private static boolean isAlive(long pid) {
    return ProcStatusReader.field(pid, "State").filter(state -> !"ZX".contains(state)).isPresent();
  }
}
