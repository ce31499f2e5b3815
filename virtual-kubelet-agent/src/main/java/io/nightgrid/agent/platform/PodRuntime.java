package io.nightgrid.agent.platform;

import java.util.List;
import java.util.Optional;

/** Runs pods on this host. Every method is safe on any thread. */
public interface PodRuntime extends PodInspector {
  /**
   * Removes the processes and files that an earlier run of this agent left. Called once, before the
   * first pod, and may block. After a failure it returns, keeps trying in the background, and gives
   * a {@link #quarantineReason} until it succeeds.
   */
  void removeLeftovers() throws InterruptedException;

  /**
   * Begins to run the pod. Must not block, and must not be called twice for one pod. A failure
   * shows in the handle's state. The pod's processes must die if the agent does.
   *
   * @param onChange called on any thread after each change of the handle's state; must not block
   */
  PodHandle start(AdmittedPod pod, Runnable onChange);

  /** Says why the host should take no pod for now, in words that name no user. Must not block. */
  Optional<String> quarantineReason();

  /** Returns the ids of the users whose pods are on the host. Must not block. */
  List<Long> users();
}
