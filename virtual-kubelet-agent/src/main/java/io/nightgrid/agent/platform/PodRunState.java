package io.nightgrid.agent.platform;

import org.jspecify.annotations.Nullable;

/** How far a pod's run has come. It only moves forward. */
public sealed interface PodRunState {
  /** The host is being made ready. */
  record Preparing() implements PodRunState {}

  /** The launcher has been started. */
  record Running() implements PodRunState {}

  /**
   * The launcher has ended, and what it left is being removed.
   *
   * @param stuck whether that has failed so far
   */
  record CleaningUp(boolean stuck) implements PodRunState {}

  /**
   * No process and no file of the pod is left.
   *
   * @param outcome what the launcher wrote to its outcome file
   * @param setupFailure why the launcher never ran, if it didn't
   * @param outOfMemory whether the pod failed after it had run into its memory limit
   */
  record Finished(
      int exitCode, @Nullable String outcome, @Nullable String setupFailure, boolean outOfMemory)
      implements PodRunState {
    /** The code that Kubernetes shows for a container that never started. */
    public static final int NEVER_STARTED = 128;

    public static final int KILLED = 137;
  }
}
