package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.concurrent.Threads;
import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.linux.confinement.ProcessConfinement;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.sensor.PodResourceOwnership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs pods as processes of this host. */
public final class LinuxPodRuntime implements PodResourceOwnership, PodInspector {
  private static final Logger LOG = LoggerFactory.getLogger(LinuxPodRuntime.class);

  private final PodCommandBuilder command;
  private final ProcessConfinement confinement;
  private final ScratchDirectoryManager scratch;
  private final PodLogDirectory logs;
  private final HostQuarantine quarantine;
  private final List<LinuxPodRun> runs = new CopyOnWriteArrayList<>();
  private volatile boolean leftovers;

  public LinuxPodRuntime(
      PodCommandBuilder command,
      ProcessConfinement confinement,
      ScratchDirectoryManager scratch,
      PodLogDirectory logs,
      HostQuarantine quarantine) {
    this.command = command;
    this.confinement = confinement;
    this.scratch = scratch;
    this.logs = logs;
    this.quarantine = quarantine;
  }

  /**
   * Removes the processes and files that an earlier run of this agent left. If that fails, the host
   * has {@link #quarantineReason} until a later try succeeds.
   */
  public void removeLeftovers() throws InterruptedException {
    try {
      PodProcessGroup.killUntilGone(confinement::killLeftovers);
      scratch.wipeAll();
      leftovers = false;
    } catch (IOException e) {
      LOG.warn("What an earlier run left can't be removed yet: {}", e.getMessage());
      leftovers = true;
      Threads.start("leftovers", this::removeLeftoversLater);
    }
  }

  /** Says why the host should take no pod for now, in words that name no user. */
  public Optional<String> quarantineReason() {
    if (leftovers
        || runs.stream()
            .map(LinuxPodRun::state)
            .anyMatch(new PodRunState.CleaningUp(true)::equals)) {
      return Optional.of("A pod's processes or files can't be removed.");
    }
    return quarantine.reason();
  }

  /** Returns at once. {@code onChange} is called after each change of the run's state. */
  public LinuxPodRun start(AdmittedPod pod, Runnable onChange) {
    var run =
        new LinuxPodRun(pod, command, confinement, scratch, logs.open(pod), quarantine, onChange);
    runs.add(run);
    Threads.start(
        "pod",
        () -> {
          pruneLogs();
          run.execute();
          runs.remove(run);
        });
    return run;
  }

  @Override
  public Path logFile(String podUid) {
    return logs.fileOf(podUid);
  }

  @Override
  public boolean isPresent(String podUid) {
    return runOf(podUid).isPresent();
  }

  @Override
  public Optional<Usage> usage(String podUid) {
    return runOf(podUid).map(LinuxPodRun::usage);
  }

  @Override
  public boolean ownsProcess(long pid) {
    return confinement.contains(pid);
  }

  @Override
  public boolean runsAs(long user) {
    return users().contains(user);
  }

  /** Returns the users whose pods are on the host. */
  public List<Long> users() {
    return runs.stream().map(run -> run.pod().user()).toList();
  }

  @Override
  public boolean holdsOpen(Path file) {
    return runs.stream()
        .flatMap(run -> run.members().stream())
        .anyMatch(pid -> ProcfsReader.hasOpen(pid, file));
  }

  @Override
  public List<Path> scratchFolders() {
    return runs.stream().flatMap(run -> run.folder().stream()).toList();
  }

  private Optional<LinuxPodRun> runOf(String podUid) {
    return runs.stream().filter(run -> run.pod().podUid().equals(podUid)).findFirst();
  }

  private void pruneLogs() {
    try {
      logs.prune(runs.stream().map(run -> run.pod().podUid()).toList());
    } catch (IOException e) {
      LOG.warn("Old logs can't be removed: {}", e.toString());
    }
  }

  private void removeLeftoversLater() {
    try {
      quarantine.awaitRetry();
      removeLeftovers();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
