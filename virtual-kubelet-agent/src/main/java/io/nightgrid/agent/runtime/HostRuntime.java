package io.nightgrid.agent.runtime;

import io.nightgrid.agent.sensing.OwnWork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs pods as processes of this host. */
public final class HostRuntime implements OwnWork, PodFacts {
  private final LauncherCommand command;
  private final Confinement confinement;
  private final Scratch scratch;
  private final PodLogs logs;
  private final List<PodRun> runs = new CopyOnWriteArrayList<>();

  public HostRuntime(
      LauncherCommand command, Confinement confinement, Scratch scratch, PodLogs logs) {
    this.command = command;
    this.confinement = confinement;
    this.scratch = scratch;
    this.logs = logs;
  }

  /** Removes the processes and files that an earlier run of this agent left. */
  public void clearLeftovers() throws IOException, InterruptedException {
    PodRun.killUntilGone(confinement::killLeftovers);
    scratch.wipeAll();
  }

  /** Returns at once. {@code onChange} is called after each change of the run's state. */
  public PodRun start(Launch launch, Runnable onChange) {
    var run = new PodRun(launch, command, confinement, scratch, logs, onChange);
    runs.add(run);
    var thread =
        new Thread(
            () -> {
              run.carryOut();
              runs.remove(run);
            },
            "pod");
    thread.setDaemon(true);
    thread.start();
    return run;
  }

  @Override
  public Path logFile(String podUid) {
    return logs.fileOf(podUid);
  }

  @Override
  public Optional<Usage> usage(String podUid) {
    return runs.stream().filter(run -> run.podUid().equals(podUid)).findFirst().map(PodRun::usage);
  }

  @Override
  public boolean ownsProcess(long pid) {
    return confinement.holds(pid);
  }

  @Override
  public boolean runsAs(long user) {
    return runs.stream().anyMatch(run -> run.user() == user);
  }

  @Override
  public List<Path> folders() {
    return runs.stream().flatMap(run -> run.folder().stream()).toList();
  }
}
