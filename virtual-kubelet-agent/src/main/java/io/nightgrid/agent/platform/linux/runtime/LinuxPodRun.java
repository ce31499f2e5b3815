package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.PodRunState.Finished;
import io.nightgrid.agent.platform.linux.confinement.ProcessConfinement;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pod on this host, from set-up to wipe. All that can block happens on the run's own thread.
 * The public methods wait for no disk and no process, and may be called at any time, also twice.
 */
public final class LinuxPodRun {
  private static final Logger LOG = LoggerFactory.getLogger(LinuxPodRun.class);

  private final AdmittedPod pod;
  private final PodCommandBuilder command;
  private final ProcessConfinement confinement;
  private final ScratchDirectoryManager scratch;
  private final PodLogWriter log;
  private final HostQuarantine quarantine;
  private final Runnable onChange;

  private final AtomicLong cpuNanos = new AtomicLong();
  private volatile PodRunState state = new PodRunState.Preparing();
  private volatile boolean stopRequested;
  private volatile @Nullable Path folder;
  private volatile @Nullable PodProcessGroup jobProcesses;

  /** postExec has an enclosure of its own, which a late signal for the job can't hit. */
  private volatile @Nullable PodProcessGroup postExecProcesses;

  private int exitCode = Finished.NEVER_STARTED;
  private boolean begun;
  private boolean outOfMemory;
  private @Nullable String failure;
  private @Nullable String outcome;

  LinuxPodRun(
      AdmittedPod pod,
      PodCommandBuilder command,
      ProcessConfinement confinement,
      ScratchDirectoryManager scratch,
      PodLogWriter log,
      HostQuarantine quarantine,
      Runnable onChange) {
    this.pod = pod;
    this.command = command;
    this.confinement = confinement;
    this.scratch = scratch;
    this.log = log;
    this.quarantine = quarantine;
    this.onChange = onChange;
  }

  public PodRunState state() {
    return state;
  }

  /** Sends SIGTERM to the launcher alone, which needs its ranks to take a checkpoint. */
  public void terminate() {
    stopRequested = true;
    Optional.ofNullable(jobProcesses).ifPresent(PodProcessGroup::terminate);
  }

  /** Kills every process. Clean-up still follows. */
  public void kill() {
    stopRequested = true;
    // No lambda on the way to the signal: Java would link it only now, while the owner waits.
    PodProcessGroup processes = jobProcesses;
    if (processes != null) {
      processes.kill();
    }
  }

  AdmittedPod pod() {
    return pod;
  }

  Optional<Path> folder() {
    return Optional.ofNullable(folder);
  }

  List<Long> members() {
    return processGroups().stream().flatMap(processes -> processes.members().stream()).toList();
  }

  PodInspector.Usage usage() {
    List<ProcfsReader.Load> loads =
        members().stream()
            .flatMap(pid -> ProcfsReader.stat(pid).stream())
            .map(ProcfsReader.Stat::load)
            .toList();
    return new PodInspector.Usage(
        cpuNanos.accumulateAndGet(
            loads.stream().mapToLong(ProcfsReader.Load::cpuNanos).sum(), Math::max),
        loads.stream().mapToLong(ProcfsReader.Load::residentBytes).sum());
  }

  void execute() {
    try {
      try {
        setUpAndRun();
      } catch (IOException e) {
        failure =
            "The pod can't be started: %s. Check the agent's scratchDir and launcher.".formatted(e);
      }
      moveTo(new PodRunState.CleaningUp(false));
      retryUntilDone(this::endProcesses);
      runPostExec();
      retryUntilDone(this::endProcesses);
      retryUntilDone(this::wipe);
      if (failure != null) {
        quarantine.begin("A pod's set-up failed.");
      }
      moveTo(new Finished(exitCode, outcome, failure, outOfMemory));
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
    }
  }

  private void setUpAndRun() throws IOException, InterruptedException {
    Path home = scratch.create();
    folder = home;
    scratch.changeOwner(home, pod.user(), pod.group());
    var processes = new PodProcessGroup(confinement.createGroup(pod.memoryLimitBytes()), log);
    jobProcesses = processes;
    runPreExec(processes, home);
    if (failure != null || stopRequested) {
      return;
    }

    begun = true;
    Process launcher = processes.start(command.launcher(pod, home, processes.group()));
    LOG.info("Launcher {} of pod {} works in {}", launcher.pid(), pod.podUid(), home);
    moveTo(new PodRunState.Running());
    exitCode = launcher.waitFor();
    moveTo(new PodRunState.CleaningUp(false));
    processes.kill();
    processes.awaitOutput();
    outOfMemory = exitCode != 0 && processes.group().ranOutOfMemory();
    // Shells and the programs of the launcher's chain give these codes when they can't execute.
    if ((exitCode == 126 || exitCode == 127) && !ScratchDirectoryManager.hasOutcome(home)) {
      failure =
          "The launcher did not start (%s). Check that user %d can run %s and the agent's Java."
              .formatted(log.lastLine(), pod.user(), command.launcher());
    }
  }

  private void runPreExec(PodProcessGroup processes, Path home)
      throws IOException, InterruptedException {
    List<String> hook = pod.order().solver().preExec();
    if (hook.isEmpty()) {
      return;
    }
    do {
      if (stopRequested) {
        return;
      }
    } while (!quarantine.hookTurn().tryLock(100, TimeUnit.MILLISECONDS));
    try {
      begun = true;
      processes
          .runHook(command.hook(hook, pod, home, processes.group()), quarantine.hookTimeLimit())
          .filter(problem -> !stopRequested)
          .ifPresent(problem -> failure = hookFailed("preExec", problem));
    } finally {
      quarantine.hookTurn().unlock();
    }
  }

  /** Follows whatever has begun, however it ended. Its failure is the host's, not the job's. */
  private void runPostExec() throws InterruptedException {
    List<String> hook = pod.order().solver().postExec();
    Path home = folder;
    if (hook.isEmpty() || !begun || home == null) {
      return;
    }
    Optional<String> problem;
    quarantine.hookTurn().lock();
    try {
      var processes = new PodProcessGroup(confinement.createGroup(pod.memoryLimitBytes()), log);
      postExecProcesses = processes;
      problem =
          processes.runHook(
              command.hook(hook, pod, home, processes.group()), quarantine.hookTimeLimit());
      processes.kill();
    } catch (IOException e) {
      problem = Optional.of("can't be run: " + e);
    } finally {
      quarantine.hookTurn().unlock();
    }
    if (problem.isPresent()) {
      log.append(hookFailed("postExec", problem.get()));
      quarantine.begin("A Solver's postExec failed.");
    }
  }

  private String hookFailed(String hook, String problem) {
    String message =
        "The %s of Solver %s %s. Mend it or this host."
            .formatted(hook, pod.order().solver().name(), problem);
    LOG.warn("Pod {}: {}", pod.podUid(), message);
    return message;
  }

  private void endProcesses() throws IOException, InterruptedException {
    for (PodProcessGroup processes : processGroups()) {
      PodProcessGroup.killUntilGone(processes.group()::kill);
      processes.group().close();
    }
    jobProcesses = null;
    postExecProcesses = null;
  }

  private void wipe() throws IOException {
    Path home = folder;
    if (home != null) {
      outcome = scratch.takeOutcome(home, pod.user()).orElse(outcome);
      scratch.wipe(home);
    }
  }

  private List<PodProcessGroup> processGroups() {
    return Stream.concat(Stream.ofNullable(jobProcesses), Stream.ofNullable(postExecProcesses))
        .toList();
  }

  private interface CleanupStep {
    void run() throws IOException, InterruptedException;
  }

  /** Returns only when the chore is done. */
  private void retryUntilDone(CleanupStep step) throws InterruptedException {
    while (true) {
      try {
        step.run();
        return;
      } catch (IOException e) {
        LOG.warn("Pod {} can't be cleared away yet: {}", pod.podUid(), e.getMessage());
        moveTo(new PodRunState.CleaningUp(true));
        quarantine.awaitRetry();
      }
    }
  }

  private void moveTo(PodRunState next) {
    state = next;
    onChange.run();
  }
}
