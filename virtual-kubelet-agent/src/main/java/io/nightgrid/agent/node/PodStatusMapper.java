package io.nightgrid.agent.node;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.HostIP;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.nightgrid.agent.supervisor.ReportedPodState;
import io.nightgrid.protocol.metadata.PodContract;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds a pod's status. The mapping is idempotent, so nothing is written twice. */
record PodStatusMapper(String address) {
  static final String NO_ORDER = "NoValidOrder";

  PodStatus of(Pod pod, ReportedPodState state, Instant now) {
    PodStatus old = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    var status = new PodStatusBuilder(old);
    if (state instanceof ReportedPodState.Ignored ignored) {
      String phase = BoundPodMapper.isDeleted(pod) ? "Failed" : "Pending";
      status.withPhase(phase).withReason(NO_ORDER).withMessage(ignored.message());
    } else if (state instanceof ReportedPodState.Running running) {
      String since = ApiTimestamps.of(running.startedAt());
      var container = new ContainerStateBuilder().withNewRunning(since).build();
      withContainer(status, pod, since, container, now);
      status.withPhase("Running").withReason(null).withMessage(null);
    } else if (state instanceof ReportedPodState.Ended ended) {
      String since =
          Objects.requireNonNullElse(old.getStartTime(), ApiTimestamps.of(ended.startedAt()));
      ReportedPodState.Cause cause = ended.cause();
      withContainer(status, pod, since, terminated(ended, since), now)
          .withPhase(ended.exitCode() == 0 ? "Succeeded" : "Failed")
          .withReason(cause == null ? null : cause.reason().reason())
          .withMessage(cause == null ? null : cause.message());
    }
    return status.build();
  }

  private PodStatusBuilder withContainer(
      PodStatusBuilder status, Pod pod, String since, ContainerState state, Instant now) {
    boolean running = state.getRunning() != null;
    ContainerStatus container =
        new ContainerStatusBuilder()
            .withName(PodContract.CONTAINER)
            .withImage(pod.getSpec().getContainers().get(0).getImage())
            .withImageID("")
            .withReady(running)
            .withStarted(running)
            .withRestartCount(0)
            .withState(state)
            .withLastState(new ContainerState())
            .build();
    var conditions = new LinkedHashMap<String, PodCondition>();
    status.build().getConditions().forEach(old -> conditions.put(old.getType(), old));
    setCondition(conditions, "Initialized", true, now);
    setCondition(conditions, "ContainersReady", running, now);
    setCondition(conditions, "Ready", running, now);
    return status
        .withStartTime(since)
        .withHostIP(address)
        .withHostIPs(new HostIP(address))
        .withPodIP(address)
        .withPodIPs(new PodIP(address))
        .withConditions(List.copyOf(conditions.values()))
        .withContainerStatuses(container);
  }

  private static ContainerState terminated(ReportedPodState.Ended ended, String since) {
    ReportedPodState.Cause cause = ended.cause();
    String byItself = ended.exitCode() == 0 ? "Completed" : "Error";
    return new ContainerStateBuilder()
        .withNewTerminated()
        .withExitCode(ended.exitCode())
        .withReason(cause == null ? byItself : cause.reason().reason())
        .withMessage(ended.outcome())
        .withStartedAt(since)
        .withFinishedAt(ApiTimestamps.of(ended.finishedAt()))
        .endTerminated()
        .build();
  }

  private static void setCondition(
      Map<String, PodCondition> conditions, String type, boolean holds, Instant now) {
    String value = holds ? "True" : "False";
    PodCondition existing = conditions.get(type);
    if (existing == null || !value.equals(existing.getStatus())) {
      var changed = new PodConditionBuilder().withType(type).withStatus(value);
      conditions.put(type, changed.withLastTransitionTime(ApiTimestamps.of(now)).build());
    }
  }
}
