package io.nightgrid.operator.mapping;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod.Disruption;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps what kube-scheduler and a real kubelet report of a pod to its address and disruption. */
public final class PodDisruptionMapper {
  /** A kubelet would keep retrying these, while the rest of the gang holds its hosts. */
  private static final Set<String> STUCK =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "CreateContainerConfigError");

  private static final int MAX_QUOTE_LENGTH = 600;

  private final PodStatus status;
  private final String host;

  private PodDisruptionMapper(PodStatus status, String host) {
    this.status = status;
    this.host = host;
  }

  /**
   * Returns {@code NONE} for an agent's pod, which has no init container.
   *
   * @param reported whether the launcher has left an outcome, which explains its exit
   */
  public static ObservedGangPod.Container of(Pod pod, String host, boolean reported) {
    PodStatus status = pod.getStatus();
    if (status == null || pod.getSpec().getInitContainers().isEmpty()) {
      return ObservedGangPod.Container.NONE;
    }
    var states = new PodDisruptionMapper(status, host);
    // Once a pod is being deleted, its containers' failures are only consequences of the deletion.
    Optional<Disruption> disruption =
        pod.isMarkedForDeletion()
            ? states.evictedOrPreempted()
            : states
                .unschedulable()
                .or(states::rejectedByKubelet)
                .or(() -> states.containerFailure(reported));
    return new ObservedGangPod.Container(
        requireNonNullElse(status.getPodIP(), ""), disruption.orElse(null));
  }

  private Optional<Disruption> evictedOrPreempted() {
    return condition("DisruptionTarget", "True")
        .map(PodCondition::getReason)
        .map(
            reason ->
                switch (reason) {
                  case "EvictionByEvictionAPI" -> "The pod on %s was evicted, as in a drain.";
                  case "PreemptionByScheduler" -> "A pod of higher priority needs the room on %s.";
                  default -> "Kubernetes has taken the pod off %s.";
                })
        .map(message -> new Disruption(TerminationReason.POD_DELETED, message.formatted(host)));
  }

  private Optional<Disruption> unschedulable() {
    return condition("PodScheduled", "False")
        .filter(condition -> "Unschedulable".equals(condition.getReason()))
        .map(condition -> refused(condition.getMessage()));
  }

  /** A pod has a reason of its own only if the kubelet has refused or ended it as a whole. */
  private Optional<Disruption> rejectedByKubelet() {
    String reason = status.getReason();
    if (reason == null || !"Failed".equals(status.getPhase())) {
      return Optional.empty();
    }
    if (reason.startsWith("OutOf")) {
      return Optional.of(refused(status.getMessage()));
    }
    String message = quoting("Host %s can't be used.".formatted(host), status.getMessage());
    return Optional.of(new Disruption(TerminationReason.HOST_UNFIT, message));
  }

  private Disruption refused(@Nullable String why) {
    String message = "The pod can't have its place on %s, so the gang is released.".formatted(host);
    return new Disruption(TerminationReason.PODS_REFUSED, quoting(message, why));
  }

  private Optional<Disruption> containerFailure(boolean reported) {
    Stream<ContainerStatus> launcher =
        status.getContainerStatuses().stream()
            .filter(container -> !reported && PodContract.CONTAINER.equals(container.getName()));
    return Stream.concat(status.getInitContainerStatuses().stream(), launcher)
        .filter(container -> container.getState() != null)
        .flatMap(container -> stuck(container).or(() -> failed(container)).stream())
        .findFirst();
  }

  private Optional<Disruption> stuck(ContainerStatus container) {
    ContainerStateWaiting waiting = container.getState().getWaiting();
    if (waiting == null || !STUCK.contains(requireNonNullElse(waiting.getReason(), ""))) {
      return Optional.empty();
    }
    String message = "Container %s can't start on %s.".formatted(container.getName(), host);
    return Optional.of(
        new Disruption(TerminationReason.SETUP_FAILED, quoting(message, waiting.getMessage())));
  }

  private Optional<Disruption> failed(ContainerStatus container) {
    ContainerStateTerminated end = container.getState().getTerminated();
    if (end == null || requireNonNullElse(end.getExitCode(), 0) == 0) {
      return Optional.empty();
    }
    String name = container.getName();
    boolean killed = "OOMKilled".equals(end.getReason());
    String message =
        killed
            ? "Container %s ran out of memory on %s. Raise spec.requires.memoryPerRank."
                .formatted(name, host)
            : "Container %s on %s exited with %d.".formatted(name, host, end.getExitCode());
    boolean launcher = PodContract.CONTAINER.equals(name);
    var ofLauncher = killed ? TerminationReason.OUT_OF_MEMORY : TerminationReason.INTERRUPTED;
    var cause = launcher ? ofLauncher : TerminationReason.SETUP_FAILED;
    return Optional.of(new Disruption(cause, quoting(message, end.getMessage())));
  }

  private Optional<PodCondition> condition(String type, String value) {
    return status.getConditions().stream()
        .filter(each -> type.equals(each.getType()) && value.equals(each.getStatus()))
        .findFirst();
  }

  /** Keeps the end of a long text, which may be a log. */
  private static String quoting(String message, @Nullable String text) {
    String quote = requireNonNullElse(text, "").replaceAll("[\\s\\p{Cc}]+", " ").strip();
    int cut = quote.length() - MAX_QUOTE_LENGTH;
    return (message + " " + (cut > 0 ? "…" + quote.substring(cut) : quote)).strip();
  }
}
