package io.nightgrid.agent.availability;

import io.nightgrid.report.Availability;
import io.nightgrid.report.Eviction;

/**
 * Whether the host may be used, whatever the time of day.
 *
 * @param message published on the Node, so it names no user or process and holds no running figure
 */
public record Verdict(Availability availability, String message) {
  public static final Verdict IDLE = new Verdict(Availability.IDLE, "The host is free for jobs.");
  public static final Verdict OWNER_ACTIVE =
      new Verdict(
          Availability.OWNER_ACTIVE, "The owner is using the desktop, or did a short while ago.");
  public static final Verdict NO_POLICY =
      new Verdict(
          Availability.NO_POLICY,
          "The desktop has no policy. Check that a DesktopPool selects it and the operator runs.");
  public static final Verdict SET_ASIDE =
      new Verdict(
          Availability.SET_ASIDE,
          "A pod's processes or files can't be removed. The agent keeps trying; see its log.");

  public boolean isIdle() {
    return availability == Availability.IDLE;
  }

  /** Returns the reason to give a pod that this verdict ends or turns away. */
  public Eviction eviction() {
    return switch (availability) {
      case OWNER_ACTIVE -> Eviction.OWNER_RETURNED;
      case NO_POLICY -> Eviction.WINDOW_CLOSED;
      default -> Eviction.HOST_UNFIT;
    };
  }
}
