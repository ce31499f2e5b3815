package io.nightgrid.agent.runtime;

import io.nightgrid.agent.host.Procfs;
import io.nightgrid.agent.runtime.Confinement.Enclosure;
import io.nightgrid.agent.runtime.RunState.Cleared;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pod on this host, from set-up to wipe. All that can block happens on the run's own thread.
 * The public methods wait for no disk and no process, and may be called at any time, also twice.
 */
public final class PodRun {
  private static final Logger LOG = LoggerFactory.getLogger(PodRun.class);
  private static final Duration TIME_TO_DIE = Duration.ofSeconds(30);
  private static final Duration CLEAR_AGAIN_AFTER = Duration.ofSeconds(10);

  private final Launch launch;
  private final LauncherCommand command;
  private final Confinement confinement;
  private final Scratch scratch;
  private final PodLogs logs;
  private final Runnable onChange;

  private final AtomicLong cpuNanos = new AtomicLong();
  private volatile RunState state = new RunState.Preparing();
  private volatile boolean unwanted;
  private volatile @Nullable Path folder;
  private volatile @Nullable Enclosure enclosure;
  private volatile @Nullable ProcessHandle launcher;
  private @Nullable String outcome;

  PodRun(
      Launch launch,
      LauncherCommand command,
      Confinement confinement,
      Scratch scratch,
      PodLogs logs,
      Runnable onChange) {
    this.launch = launch;
    this.command = command;
    this.confinement = confinement;
    this.scratch = scratch;
    this.logs = logs;
    this.onChange = onChange;
  }

  public RunState state() {
    return state;
  }

  /** Sends SIGTERM to the launcher alone, which needs its ranks to take a checkpoint. */
  public void askToStop() {
    unwanted = true;
    Optional.ofNullable(launcher).ifPresent(ProcessHandle::destroy);
  }

  /** Kills every process. The launcher goes first, or it would blame the solver for dying. */
  public void kill() {
    unwanted = true;
    Optional.ofNullable(launcher).ifPresent(ProcessHandle::destroyForcibly);
    try {
      killProcesses();
    } catch (IOException e) {
      LOG.warn("The processes of pod {} can't be killed yet: {}", launch.podUid(), e.toString());
    }
  }

  String podUid() {
    return launch.podUid();
  }

  PodFacts.Usage usage() {
    List<Procfs.Load> loads =
        Stream.ofNullable(launcher)
            .flatMap(first -> Stream.concat(Stream.of(first), first.descendants()))
            .flatMap(process -> Procfs.load(process.pid()).stream())
            .toList();
    return new PodFacts.Usage(
        cpuNanos.accumulateAndGet(loads.stream().mapToLong(Procfs.Load::cpuNanos).sum(), Math::max),
        loads.stream().mapToLong(Procfs.Load::residentBytes).sum());
  }

  long user() {
    return launch.user();
  }

  Optional<Path> folder() {
    return Optional.ofNullable(folder);
  }

  void carryOut() {
    try {
      int exitCode = Cleared.NEVER_STARTED;
      String failure = null;
      try {
        exitCode = runLauncher();
      } catch (IOException e) {
        failure =
            "The pod can't be started: %s. Check the agent's scratchDir and launcher.".formatted(e);
      }
      clear();
      // Shells and the programs of the launcher's chain give these codes when they can't execute.
      if ((exitCode == 126 || exitCode == 127) && outcome == null) {
        failure =
            "The launcher did not start (%s). Check that user %d can run %s and the agent's Java."
                .formatted(logs.firstLine(launch.podUid()), launch.user(), command.launcher());
      }
      moveTo(new Cleared(exitCode, outcome, failure));
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
    }
  }

  private int runLauncher() throws IOException, InterruptedException {
    logs.prune();
    Path home = scratch.create();
    folder = home;
    scratch.handOver(home, launch.user(), launch.group());
    Enclosure inside = confinement.enclose();
    enclosure = inside;

    Process process = command.build(launch, home, inside).start();
    launcher = process.toHandle();
    // Whoever came before the line above found no launcher to signal. It has nothing to save yet.
    if (unwanted) {
      kill();
    }
    var recorder =
        new Thread(() -> logs.record(launch.podUid(), process.getInputStream()), "pod-log");
    recorder.setDaemon(true);
    recorder.start();
    LOG.info(
        "Launcher {} works in {}, and logs to {}",
        process.pid(),
        home,
        logs.fileOf(launch.podUid()));
    moveTo(new RunState.Running());

    int exitCode = process.waitFor();
    moveTo(new RunState.Clearing(false));
    kill();
    recorder.join(1000);
    return exitCode;
  }

  /** Returns only when the host is clean. */
  private void clear() throws InterruptedException {
    while (true) {
      try {
        killUntilGone(this::killProcesses);
        Path home = folder;
        if (home != null) {
          outcome = scratch.takeOutcome(home, launch.user()).orElse(outcome);
          scratch.wipe(home);
        }
        Optional.ofNullable(enclosure).ifPresent(Enclosure::close);
        return;
      } catch (IOException e) {
        LOG.warn("Pod {} can't be cleared away yet: {}", launch.podUid(), e.getMessage());
        moveTo(new RunState.Clearing(true));
        Thread.sleep(CLEAR_AGAIN_AFTER.toMillis());
      }
    }
  }

  private boolean killProcesses() throws IOException {
    Enclosure inside = enclosure;
    return inside != null && inside.kill();
  }

  private void moveTo(RunState next) {
    state = next;
    onChange.run();
  }

  /** Kills processes, and says whether it found any. */
  interface Sweep {
    boolean kill() throws IOException;
  }

  /** Wants two empty sweeps in a row, since one can miss a process that forks and exits. */
  static void killUntilGone(Sweep sweep) throws IOException, InterruptedException {
    long started = System.nanoTime();
    for (int empty = 0; empty < 2; empty = sweep.kill() ? 0 : empty + 1) {
      if (System.nanoTime() - started > TIME_TO_DIE.toNanos()) {
        throw new IOException("Killed processes don't end. They may be waiting for a file server.");
      }
      Thread.sleep(10);
    }
  }
}
