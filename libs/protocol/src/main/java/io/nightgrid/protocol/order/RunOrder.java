package io.nightgrid.protocol.order;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one host needs to run its share of one attempt of a job.
 *
 * @param target the one pod, on the one node, for which the order holds
 * @param startBy after this instant an agent no longer starts the pod
 * @param departure when to stop; null on a host that has no closing time
 */
public record RunOrder(
    int version,
    Target target,
    JobOrder job,
    SolverOrder solver,
    GangOrder gang,
    CheckpointOrder checkpoint,
    Instant startBy,
    @Nullable StopDeadlines departure) {
  public static final int VERSION = 1;

  /**
   * Rises when orders gain a field that a host must not skip. Revision 1 has groups, Secrets,
   * pinned inputs and checkpoint modes. Revision 2 has script files, batch systems, the submitter's
   * environment and limits, and jobs that run once.
   */
  public static final int REVISION = 2;

  /** Returns this host's place in the gang. */
  public GangOrder.Member member() {
    return gang.members().get(target.hostIndex());
  }

  /** Returns the order with the gang's private key, which reaches a host in a Secret. */
  public RunOrder withGangKey(String privateKey) {
    GangOrder keyed = gang.withKey(privateKey);
    return new RunOrder(version, target, job, solver, keyed, checkpoint, startBy, departure);
  }

  @JsonIgnore
  public boolean isLeader() {
    return target.hostIndex() == 0;
  }

  /**
   * Where an order may be carried out.
   *
   * @param agentStartId from the node's {@code HostReport}; null on a real kubelet
   */
  public record Target(
      String node, @Nullable String agentStartId, String namespace, String pod, int hostIndex) {}
}
