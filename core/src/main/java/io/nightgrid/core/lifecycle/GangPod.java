package io.nightgrid.core.lifecycle;

import io.nightgrid.report.Eviction;
import io.nightgrid.report.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's pods, as last seen.
 *
 * @param deleting whether it has been asked to go
 * @param gone whether it has left the API server, and is only remembered
 * @param eviction why its agent ended or refused it
 * @param message the agent's words, or empty
 */
public record GangPod(
    Seat seat,
    Stage stage,
    boolean deleting,
    boolean gone,
    @Nullable Eviction eviction,
    String message,
    @Nullable Outcome outcome) {

  /** Returns whether there is nothing more to wait for. */
  public boolean ended() {
    return gone || stage == Stage.SUCCEEDED || stage == Stage.FAILED;
  }

  public GangPod asGone() {
    return new GangPod(seat, stage, deleting, true, eviction, message, outcome);
  }

  /** Which pod it is. The leader has index 0. */
  public record Seat(String name, int attempt, int index, String host) {}

  /** A pod's phase. */
  public enum Stage {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED
  }
}
