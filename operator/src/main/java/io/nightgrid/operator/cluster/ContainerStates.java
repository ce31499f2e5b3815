package io.nightgrid.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.nightgrid.core.lifecycle.Ending;
import io.nightgrid.core.lifecycle.GangPod;
import io.nightgrid.core.lifecycle.GangPod.Setback;
import io.nightgrid.protocol.metadata.PodContract;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what kube-scheduler and a real kubelet say of a pod. */
final class ContainerStates {
  /** A kubelet would go on trying, while the rest of the gang holds its hosts. */
  private static final Set<String> STUCK =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "CreateContainerConfigError");

  private static final int LONGEST_QUOTE = 600;

  private final PodStatus status;
  private final String host;

  private ContainerStates(PodStatus status, String host) {
    this.status = status;
    this.host = host;
  }

  /**
   * Returns nothing of an agent's pod, which has no init container.
   *
   * @param reported whether the launcher has left an outcome, which explains its exit
   */
  static GangPod.Container of(Pod pod, String host, boolean reported) {
    PodStatus status = pod.getStatus();
    if (status == null || pod.getSpec().getInitContainers().isEmpty()) {
      return GangPod.Container.NONE;
    }
    var states = new ContainerStates(status, host);
    // Whatever becomes of the containers of a pod that is being deleted follows from that.
    Optional<Setback> setback =
        pod.isMarkedForDeletion()
            ? states.displaced()
            : states.unplaced().or(states::thrownOut).or(() -> states.broken(reported));
    return new GangPod.Container(requireNonNullElse(status.getPodIP(), ""), setback.orElse(null));
  }

  private Optional<Setback> displaced() {
    return condition("DisruptionTarget", "True")
        .map(PodCondition::getReason)
        .map(
            reason ->
                switch (reason) {
                  case "EvictionByEvictionAPI" -> "The pod on %s was evicted, as in a drain.";
                  case "PreemptionByScheduler" -> "A pod of higher priority needs the room on %s.";
                  default -> "Kubernetes has taken the pod off %s.";
                })
        .map(words -> new Setback(Ending.POD_DELETED, words.formatted(host)));
  }

  private Optional<Setback> unplaced() {
    return condition("PodScheduled", "False")
        .filter(condition -> "Unschedulable".equals(condition.getReason()))
        .map(condition -> refused(condition.getMessage()));
  }

  /** A pod has a reason of its own only if the kubelet has refused or ended it as a whole. */
  private Optional<Setback> thrownOut() {
    String reason = status.getReason();
    if (reason == null || !"Failed".equals(status.getPhase())) {
      return Optional.empty();
    }
    return Optional.of(
        reason.startsWith("OutOf")
            ? refused(status.getMessage())
            : new Setback(
                Ending.HOST_UNFIT,
                quoting("Host %s can't be used.".formatted(host), status.getMessage())));
  }

  private Setback refused(@Nullable String why) {
    return new Setback(
        Ending.PODS_REFUSED,
        quoting(
            "The pod can't have its place on %s, so the gang is released.".formatted(host), why));
  }

  private Optional<Setback> broken(boolean reported) {
    Stream<ContainerStatus> launcher =
        status.getContainerStatuses().stream()
            .filter(container -> !reported && PodContract.CONTAINER.equals(container.getName()));
    return Stream.concat(status.getInitContainerStatuses().stream(), launcher)
        .filter(container -> container.getState() != null)
        .flatMap(container -> stuck(container).or(() -> failed(container)).stream())
        .findFirst();
  }

  private Optional<Setback> stuck(ContainerStatus container) {
    ContainerStateWaiting waiting = container.getState().getWaiting();
    if (waiting == null || !STUCK.contains(requireNonNullElse(waiting.getReason(), ""))) {
      return Optional.empty();
    }
    String words = "Container %s can't start on %s.".formatted(container.getName(), host);
    return Optional.of(new Setback(Ending.SETUP_FAILED, quoting(words, waiting.getMessage())));
  }

  private Optional<Setback> failed(ContainerStatus container) {
    ContainerStateTerminated end = container.getState().getTerminated();
    if (end == null || requireNonNullElse(end.getExitCode(), 0) == 0) {
      return Optional.empty();
    }
    String name = container.getName();
    String words =
        "OOMKilled".equals(end.getReason())
            ? "Container %s ran out of memory on %s. Raise spec.requires.memoryPerRank."
                .formatted(name, host)
            : "Container %s on %s exited with %d.".formatted(name, host, end.getExitCode());
    return Optional.of(
        new Setback(
            PodContract.CONTAINER.equals(name) ? Ending.INTERRUPTED : Ending.SETUP_FAILED,
            quoting(words, end.getMessage())));
  }

  private Optional<PodCondition> condition(String type, String value) {
    return status.getConditions().stream()
        .filter(each -> type.equals(each.getType()) && value.equals(each.getStatus()))
        .findFirst();
  }

  /** Keeps the end of a long text, which may be a log. */
  private static String quoting(String words, @Nullable String text) {
    String quote = requireNonNullElse(text, "").replaceAll("[\\s\\p{Cc}]+", " ").strip();
    int cut = quote.length() - LONGEST_QUOTE;
    return (words + " " + (cut > 0 ? "…" + quote.substring(cut) : quote)).strip();
  }
}
