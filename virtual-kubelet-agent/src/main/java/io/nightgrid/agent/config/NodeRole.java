package io.nightgrid.agent.config;

import io.nightgrid.protocol.metadata.NodeMetadataKeys;

/** Whether a host has an owner. */
public enum NodeRole {
  /** Lent within a window while its owner is away, to one pod at a time. */
  DESKTOP(NodeMetadataKeys.DESKTOP),
  /** Has no owner and no window, and runs as many pods as its cores hold. */
  DEDICATED(NodeMetadataKeys.DEDICATED);

  private final String label;

  NodeRole(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
