package io.nightgrid.core.model;

import io.nightgrid.names.NodeKeys;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node that has opted in.
 *
 * @param unfit one word for why the host can't be used, whatever the time of day; null if it can
 * @param policy the policy that the Node holds at present, as text
 */
public record Host(
    String name,
    Role role,
    Map<String, String> labels,
    Machine machine,
    @Nullable String unfit,
    boolean cordoned,
    @Nullable String policy) {
  public Host {
    labels = Map.copyOf(labels);
  }

  /** Returns whether an administrator keeps this host out of use. */
  public boolean held() {
    return labels.containsKey(NodeKeys.HOLD);
  }

  public Host unfitFor(String reason) {
    return new Host(name, role, labels, machine, reason, cordoned, policy);
  }

  /** Whether a host has an owner. */
  public enum Role {
    DEDICATED,
    DESKTOP
  }

  /**
   * The hardware of a host, and how to reach it.
   *
   * @param type hosts of one type give equal results
   */
  public record Machine(String type, double cpuFactor, Resources allocatable, String address) {}
}
