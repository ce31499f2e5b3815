package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.platform.PowerPlan;
import java.util.Map;

/**
 * The host and its pods at one moment. A change of availability shows here no later than the end of
 * a pod that it caused.
 *
 * @param pods by UID; a pod about which there is nothing to say yet is absent
 * @param hasPods whether a pod has been admitted and hasn't ended
 */
public record SupervisorStatus(
    HostAvailability availability,
    Map<String, ReportedPodState> pods,
    boolean hasPods,
    PowerPlan power) {
  public SupervisorStatus {
    pods = Map.copyOf(pods);
  }
}
