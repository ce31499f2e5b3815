package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.PodRunState.CleaningUp;
import io.nightgrid.agent.platform.PodRuntime;
import io.nightgrid.agent.platform.linux.os.LinuxHostInfo;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.sensor.PodActivityFilter;
import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs pods as processes of this host. */
public final class LinuxPodRuntime implements PodRuntime, PodActivityFilter {
  private static final Logger LOG = LoggerFactory.getLogger(LinuxPodRuntime.class);

  private final PodRunContext context;
  private final Lock hookLock = new ReentrantLock(true);
  private final List<LinuxPodRun> runs = new CopyOnWriteArrayList<>();
  private volatile boolean leftovers;

  public LinuxPodRuntime(PodRunContext context) {
    this.context = context;
  }

  @Override
  public void removeLeftovers() throws InterruptedException {
    try {
      PodProcessGroup.killUntilGone(context.confinement()::killLeftovers);
      context.scratch().wipeAll();
      context.isolation().restore();
      leftovers = false;
    } catch (IOException e) {
      LOG.warn("What an earlier run left can't be removed yet: {}", e.getMessage());
      leftovers = true;
      DaemonThreads.start("leftovers", this::removeLeftoversLater);
    }
  }

  @Override
  public Optional<String> quarantineReason() {
    if (leftovers || runs.stream().map(LinuxPodRun::state).anyMatch(new CleaningUp(true)::equals)) {
      return Optional.of("A pod's processes or files can't be removed.");
    }
    return context.quarantine().reason();
  }

  @Override
  public PodHandle start(AdmittedPod pod, Runnable onChange) {
    var run = new LinuxPodRun(pod, context, hookLock, onChange);
    runs.add(run);
    DaemonThreads.start(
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
    return context.logs().fileOf(podUid);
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
  public Usage hostUsage() throws IOException {
    return LinuxHostInfo.usage();
  }

  @Override
  public boolean ownsProcess(long pid) {
    return context.confinement().contains(pid);
  }

  @Override
  public boolean runsAs(long user) {
    return users().contains(user);
  }

  @Override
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
    return runs.stream().flatMap(LinuxPodRun::folders).toList();
  }

  private Optional<LinuxPodRun> runOf(String podUid) {
    return runs.stream().filter(run -> run.pod().podUid().equals(podUid)).findFirst();
  }

  private void pruneLogs() {
    try {
      context.logs().prune(runs.stream().map(run -> run.pod().podUid()).toList());
    } catch (IOException e) {
      LOG.warn("Old logs can't be removed: {}", e.toString());
    }
  }

  private void removeLeftoversLater() {
    try {
      context.quarantine().awaitRetry();
      removeLeftovers();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
