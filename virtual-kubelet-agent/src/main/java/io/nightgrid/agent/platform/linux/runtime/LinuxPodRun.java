package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.PodRunState.Finished;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.ProcfsReader.Stat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pod, from set-up to clean-up. All that can block happens in {@link #execute}. */
final class LinuxPodRun implements PodHandle {
  private static final Logger LOG = LoggerFactory.getLogger(LinuxPodRun.class);
  private static final int POLLS_BETWEEN_RESTORES = 10;

  private final AdmittedPod pod;
  private final PodRunContext context;
  private final PodLogWriter log;

  /** Held while a hook runs, so that no two hooks on the host overlap. */
  private final Lock hookLock;

  private final Runnable onChange;

  private final AtomicLong cpuNanos = new AtomicLong();
  private volatile PodRunState state = new PodRunState.Preparing();
  private volatile boolean stopRequested;
  private volatile @Nullable Path folder;
  private volatile @Nullable PodProcessGroup jobProcesses;

  /** postExec has a process group of its own, which a late signal for the job can't hit. */
  private volatile @Nullable PodProcessGroup postExecProcesses;

  private List<String> isolationPrefix = List.of();
  private int exitCode = Finished.NEVER_STARTED;
  private boolean begun;
  private boolean outOfMemory;
  private @Nullable String failure;
  private @Nullable String outcome;

  LinuxPodRun(AdmittedPod pod, PodRunContext context, Lock hookLock, Runnable onChange) {
    this.pod = pod;
    this.context = context;
    this.log = context.logs().open(pod);
    this.hookLock = hookLock;
    this.onChange = onChange;
  }

  @Override
  public PodRunState state() {
    return state;
  }

  @Override
  public void terminate() {
    stopRequested = true;
    Optional.ofNullable(jobProcesses).ifPresent(PodProcessGroup::terminate);
  }

  @Override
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

  Stream<Path> folders() {
    return Stream.ofNullable(folder)
        .flatMap(home -> Stream.of(home, ScratchDirectoryManager.temporaryFolder(home)));
  }

  List<Long> members() {
    return processGroups().stream().flatMap(processes -> processes.members().stream()).toList();
  }

  PodInspector.Usage usage() {
    List<ProcfsReader.Load> loads =
        members().stream().flatMap(pid -> ProcfsReader.stat(pid).stream()).map(Stat::load).toList();
    long cpu = loads.stream().mapToLong(ProcfsReader.Load::cpuNanos).sum();
    long memory = loads.stream().mapToLong(ProcfsReader.Load::residentBytes).sum();
    return new PodInspector.Usage(cpuNanos.accumulateAndGet(cpu, Math::max), memory);
  }

  void execute() {
    try {
      try {
        setUpAndRun();
      } catch (IOException e) {
        failure =
            "The pod can't be started: %s. Check that, and the agent's scratchDir and launcher."
                .formatted(e);
      }
      moveTo(new PodRunState.CleaningUp(false));
      retryUntilDone(this::endProcesses);
      runPostExec();
      retryUntilDone(this::endProcesses);
      retryUntilDone(this::wipe);
      if (failure != null) {
        context.quarantine().begin("A pod's set-up failed.");
      }
      moveTo(new Finished(exitCode, outcome, failure, outOfMemory));
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
    }
  }

  private void setUpAndRun() throws IOException, InterruptedException {
    Path home = context.scratch().create();
    folder = home;
    context.scratch().changeOwner(home, pod.user(), pod.group());
    isolationPrefix = context.isolation().setUp(pod, home);
    var processes = newProcessGroup();
    jobProcesses = processes;
    runPreExec(processes, home);
    if (failure != null || stopRequested) {
      return;
    }

    begun = true;
    Process launcher = processes.start(context.commands().launcher(pod, home, prefix(processes)));
    LOG.info("Launcher {} of pod {} works in {}", launcher.pid(), pod.podUid(), home);
    moveTo(new PodRunState.Running());
    exitCode = awaitExit(launcher, processes);
    moveTo(new PodRunState.CleaningUp(false));
    processes.kill();
    processes.awaitOutput();
    outOfMemory = exitCode != 0 && processes.group().ranOutOfMemory();
    boolean failedByItself =
        exitCode != 0 && exitCode != Finished.KILLED && !stopRequested && !outOfMemory;
    if (failedByItself && !ScratchDirectoryManager.hasOutcome(home)) {
      failure =
          "The launcher did not start (%s). Check that user %d can run %s and the agent's Java."
              .formatted(log.lastLine(), pod.user(), context.commands().launcher());
    }
  }

  private int awaitExit(Process launcher, PodProcessGroup processes) throws InterruptedException {
    for (long polls = 1; ; polls++) {
      OptionalInt code = processes.pollExit(launcher);
      if (code.isPresent()) {
        return code.getAsInt();
      }
      if (polls % POLLS_BETWEEN_RESTORES == 0) {
        restoreIsolation();
      }
    }
  }

  private void restoreIsolation() {
    try {
      context.isolation().restore();
    } catch (IOException e) {
      LOG.warn("Pod {}: {}", pod.podUid(), e.getMessage());
    }
  }

  private List<String> prefix(PodProcessGroup processes) {
    return Stream.concat(processes.group().commandPrefix().stream(), isolationPrefix.stream())
        .toList();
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
    } while (!hookLock.tryLock(100, TimeUnit.MILLISECONDS));
    try {
      begun = true;
      runHook(hook, processes, home)
          .filter(problem -> !stopRequested)
          .ifPresent(problem -> failure = hookFailed("preExec", problem));
    } finally {
      hookLock.unlock();
    }
  }

  /** Runs if preExec or the launcher ran. A failure counts against the host, not the job. */
  private void runPostExec() throws InterruptedException {
    List<String> hook = pod.order().solver().postExec();
    Path home = folder;
    if (hook.isEmpty() || !begun || home == null) {
      return;
    }
    Optional<String> problem;
    hookLock.lock();
    try {
      var processes = newProcessGroup();
      postExecProcesses = processes;
      problem = runHook(hook, processes, home);
      processes.kill();
    } catch (IOException e) {
      problem = Optional.of("can't be run: " + e);
    } finally {
      hookLock.unlock();
    }
    if (problem.isPresent()) {
      log.append(hookFailed("postExec", problem.get()));
      context.quarantine().begin("A Solver's postExec failed.");
    }
  }

  private PodProcessGroup newProcessGroup() throws IOException {
    return new PodProcessGroup(context.confinement().createGroup(pod.memoryLimitBytes()), log);
  }

  private Optional<String> runHook(List<String> hook, PodProcessGroup processes, Path home)
      throws IOException, InterruptedException {
    ProcessBuilder command = context.commands().hook(hook, pod, home, prefix(processes));
    return processes.runHook(command, context.hookTimeLimit());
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
    context.isolation().tearDown(pod);
    Path home = folder;
    if (home != null) {
      outcome = context.scratch().takeOutcome(home, pod.user()).orElse(outcome);
      context.scratch().wipe(home);
    }
  }

  private List<PodProcessGroup> processGroups() {
    return Stream.concat(Stream.ofNullable(jobProcesses), Stream.ofNullable(postExecProcesses))
        .toList();
  }

  private interface CleanupStep {
    void run() throws IOException, InterruptedException;
  }

  private void retryUntilDone(CleanupStep step) throws InterruptedException {
    while (true) {
      try {
        step.run();
        return;
      } catch (IOException e) {
        LOG.warn("Pod {} can't be cleared away yet: {}", pod.podUid(), e.getMessage());
        moveTo(new PodRunState.CleaningUp(true));
        context.quarantine().awaitRetry();
      }
    }
  }

  private void moveTo(PodRunState next) {
    state = next;
    onChange.run();
  }
}
