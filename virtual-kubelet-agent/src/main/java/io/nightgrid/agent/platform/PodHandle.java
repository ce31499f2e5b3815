package io.nightgrid.agent.platform;

/**
 * Controls one pod that a {@link PodRuntime} has started. No method may block. Each may be called
 * on any thread, in any state, and twice.
 */
public interface PodHandle {
  PodRunState state();

  /** Sends SIGTERM to the launcher alone, which needs its ranks to take a checkpoint. */
  void terminate();

  /** Kills every process of the job. Its postExec hook and the clean-up still follow. */
  void kill();
}
