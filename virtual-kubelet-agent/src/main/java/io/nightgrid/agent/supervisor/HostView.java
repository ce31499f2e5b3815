package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.availability.Verdict;
import java.util.Map;

/**
 * The host and its pods at one moment. A verdict shows here no later than the end of a pod that it
 * caused.
 *
 * @param pods by UID; a pod about which there is nothing to say yet is absent
 */
public record HostView(Verdict verdict, Map<String, PodState> pods) {
  public HostView {
    pods = Map.copyOf(pods);
  }
}
