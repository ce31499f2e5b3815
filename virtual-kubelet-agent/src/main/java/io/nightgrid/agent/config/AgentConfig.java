package io.nightgrid.agent.config;

import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The agent's configuration, with every default filled in and every path absolute. */
public record AgentConfig(
    String nodeName,
    Role role,
    Path kubeconfig,
    String address,
    List<PublicKey> orderKeys,
    Path launcher,
    Path stateDir,
    Path scratchDir,
    Duration heartbeat,
    Host host,
    Map<String, String> labels,
    Sensing sensing) {

  /** What the host offers. */
  public record Host(int cores, long memoryBytes, String machineType, double cpuFactor) {}

  /**
   * What the agent watches for signs of the owner.
   *
   * @param terminals paths whose last part may be a glob
   */
  public record Sensing(List<Path> terminals, ProcessScope processes) {}

  /** Which processes are held against the forbidden patterns. */
  public enum ProcessScope {
    ALL,
    /** Those whose controlling terminal is one of the watched ones. */
    TERMINALS
  }
}
