package io.nightgrid.agent.node;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.kubeletapi.PodReference;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.SignedRunOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads the little that the agent needs of a pod. */
final class BoundPodMapper {
  private BoundPodMapper() {}

  static boolean isFinished(Pod pod) {
    return phase(pod).equals("Succeeded") || phase(pod).equals("Failed");
  }

  static boolean isDeleted(Pod pod) {
    return pod.getMetadata().getDeletionTimestamp() != null;
  }

  /** Returns the unfinished pods, oldest first. */
  static List<BoundPod> bound(List<Pod> pods) {
    return pods.stream()
        .filter(pod -> !isFinished(pod))
        .sorted(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()))
        .map(BoundPodMapper::describe)
        .toList();
  }

  static PodReference reference(Pod pod) {
    ObjectMeta meta = pod.getMetadata();
    String started = pod.getStatus() == null ? null : pod.getStatus().getStartTime();
    Instant startedAt = started == null ? null : Instant.parse(started);
    return new PodReference(meta.getUid(), meta.getNamespace(), meta.getName(), startedAt);
  }

  private static BoundPod describe(Pod pod) {
    ObjectMeta meta = pod.getMetadata();
    long graceSeconds = Objects.requireNonNullElse(meta.getDeletionGracePeriodSeconds(), 0L);
    return new BoundPod(
        meta.getUid(),
        meta.getNamespace(),
        meta.getName(),
        order(pod).orElse(null),
        phase(pod).equals("Running"),
        // The API server accepts grace periods that would overflow an Instant.
        isDeleted(pod) ? Duration.ofSeconds(Math.min(graceSeconds, Integer.MAX_VALUE)) : null,
        Map.of());
  }

  private static Optional<SignedRunOrder> order(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .filter(container -> PodContract.CONTAINER.equals(container.getName()))
        .flatMap(container -> container.getEnv().stream())
        .filter(variable -> PodContract.ORDER_VARIABLE.equals(variable.getName()))
        .map(EnvVar::getValue)
        .filter(Objects::nonNull)
        .findFirst()
        .map(SignedRunOrder::new);
  }

  private static String phase(Pod pod) {
    return Optional.ofNullable(pod.getStatus()).map(PodStatus::getPhase).orElse("Pending");
  }
}
