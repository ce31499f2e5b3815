package io.nightgrid.agent.platform;

import java.nio.file.Path;
import java.util.Optional;

/** What can be told about a pod on request. Safe on any thread. */
public interface PodInspector {
  /**
   * Returns the pod's log, which need not exist. Each line is an RFC 3339 instant, a space and the
   * text. A full file is renamed to end in ".1", replacing the one before, and a new one is begun.
   */
  Path logFile(String podUid);

  /** Says whether the pod is still on the host, and so may log more. */
  boolean isPresent(String podUid);

  /** Measures a pod that is here. That can take a look at every process of the host. */
  Optional<Usage> usage(String podUid);

  /**
   * What a pod's processes use.
   *
   * @param cpuNanos since the pod started; it never falls
   */
  record Usage(long cpuNanos, long memoryBytes) {}
}
