package io.nightgrid.e2e.cluster;

import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.List;

/** What one agent of the local cluster declares about its host. */
public record AgentHostSpec(
    String name, String role, int cores, String machineType, double cpuFactor) {
  public static final String DEDICATED = "hpc-1";

  /** The slowest desktop is the first by name, so that a choice by name would show. */
  public static final List<AgentHostSpec> SITE =
      List.of(
          desktop("ws-1", 1.0),
          desktop("ws-2", 1.3),
          desktop("ws-3", 1.2),
          desktop("ws-4", 1.1),
          new AgentHostSpec(DEDICATED, NodeMetadataKeys.DEDICATED, 12, "rack-server", 1.5));

  public static AgentHostSpec desktop(String name, double cpuFactor) {
    return new AgentHostSpec(name, NodeMetadataKeys.DESKTOP, 4, "workstation", cpuFactor);
  }

  public boolean isDesktop() {
    return role.equals(NodeMetadataKeys.DESKTOP);
  }
}
