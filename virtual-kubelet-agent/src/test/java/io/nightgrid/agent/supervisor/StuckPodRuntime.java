package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.PodRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A real runtime that, on demand, reports its ended pods as stuck on a hung file server. */
final class StuckPodRuntime implements PodRuntime {
  private final PodRuntime real;
  private final BooleanSupplier hung;
  private volatile boolean stuck;

  StuckPodRuntime(PodRuntime real, BooleanSupplier hung) {
    this.real = real;
    this.hung = hung;
  }

  @Override
  public PodHandle start(AdmittedPod pod, Runnable onChange) {
    PodHandle run = real.start(pod, onChange);
    return new PodHandle() {
      @Override
      public PodRunState state() {
        PodRunState state = run.state();
        stuck = hung.getAsBoolean() && state instanceof PodRunState.Finished;
        return stuck ? new PodRunState.CleaningUp(true) : state;
      }

      @Override
      public void terminate() {
        run.terminate();
      }

      @Override
      public void kill() {
        run.kill();
      }
    };
  }

  @Override
  public Optional<String> quarantineReason() {
    return stuck && hung.getAsBoolean() ? Optional.of("A pod is stuck.") : real.quarantineReason();
  }

  @Override
  public void removeLeftovers() throws InterruptedException {
    real.removeLeftovers();
  }

  @Override
  public List<Long> users() {
    return real.users();
  }

  @Override
  public Path logFile(String podUid) {
    return real.logFile(podUid);
  }

  @Override
  public boolean isPresent(String podUid) {
    return real.isPresent(podUid);
  }

  @Override
  public Optional<Usage> usage(String podUid) {
    return real.usage(podUid);
  }

  @Override
  public Usage hostUsage() throws IOException {
    return real.hostUsage();
  }
}
