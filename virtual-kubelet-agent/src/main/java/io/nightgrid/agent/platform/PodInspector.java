package io.nightgrid.agent.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Supplies logs and resource usage to the kubelet API. Every method is safe on any thread. */
public interface PodInspector {
  /**
   * Returns the pod's log, which need not exist. Each line is an RFC 3339 instant, a space and the
   * text. A full file is renamed to end in ".1", replacing the one before, and a new one is begun.
   */
  Path logFile(String podUid);

  /** Says whether the pod is still on the host, and so may log more. Must not block. */
  boolean isPresent(String podUid);

  /** Measures a pod that is on the host. May block, since it can read every process. */
  Optional<Usage> usage(String podUid);

  /** Measures the whole host. May block. */
  Usage hostUsage() throws IOException;

  /**
   * What a pod's processes or the whole host use.
   *
   * @param cpuNanos since the pod or the host started; it never falls
   */
  record Usage(long cpuNanos, long memoryBytes) {}
}
