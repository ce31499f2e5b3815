package io.nightgrid.agent.config;

import io.nightgrid.names.NodeKeys;

/** Whether a host has an owner. */
public enum Role {
  /** Lent within a window while its owner is away, to one pod at a time. */
  DESKTOP(NodeKeys.DESKTOP),
  /** Has no owner and no window, and runs as many pods as its cores hold. */
  DEDICATED(NodeKeys.DEDICATED);

  private final String label;

  Role(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
