package io.nightgrid.core.lifecycle;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's pods, as last seen.
 *
 * @param deleting whether it has been asked to go
 * @param gone whether it has left the API server, and is only remembered
 * @param eviction why its agent ended or refused it
 * @param message the agent's words, or empty
 * @param container what only a real kubelet's pod has
 */
public record GangPod(
    Seat seat,
    Stage stage,
    boolean deleting,
    boolean gone,
    @Nullable EvictionReason eviction,
    String message,
    @Nullable AttemptOutcome outcome,
    Container container) {

  /** Describes an agent's pod. */
  public GangPod(
      Seat seat,
      Stage stage,
      boolean deleting,
      boolean gone,
      @Nullable EvictionReason eviction,
      String message,
      @Nullable AttemptOutcome outcome) {
    this(seat, stage, deleting, gone, eviction, message, outcome, Container.NONE);
  }

  /** Returns whether there is nothing more to wait for. */
  public boolean ended() {
    return gone || stage == Stage.SUCCEEDED || stage == Stage.FAILED;
  }

  public GangPod asGone() {
    return new GangPod(seat, stage, deleting, true, eviction, message, outcome, container);
  }

  /** Which pod it is. The leader has index 0. */
  public record Seat(String name, int attempt, int index, String host) {}

  /**
   * What Kubernetes has made of a pod.
   *
   * @param address empty until the pod has one
   */
  public record Container(String address, @Nullable Setback setback) {
    public static final Container NONE = new Container("", null);
  }

  /** Something that Kubernetes did to a pod, or couldn't do, which ends the attempt. */
  public record Setback(Ending cause, String message) {}

  /** A pod's phase. */
  public enum Stage {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED
  }
}
