package io.nightgrid.operator.cache;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.nightgrid.operator.mapping.PodDisruptionMapper;
import io.nightgrid.operator.mapping.QuantityMapper;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.HostResources;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What the operator keeps of one of its pods. */
record CachedJobPod(JobId job, ObservedGangPod pod, HostResources resources) {
  private static final Logger LOG = Logger.getLogger(CachedJobPod.class);
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  /** Returns nothing for a pod that doesn't carry the labels and the host of a gang member. */
  static Optional<CachedJobPod> of(Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    String jobUid = metadata.getLabels().get(PodContract.JOB_UID);
    String attempt = metadata.getLabels().getOrDefault(PodContract.ATTEMPT, "");
    String index = metadata.getLabels().getOrDefault(PodContract.HOST_INDEX, "");
    String host = host(pod.getSpec());
    if (jobUid == null
        || host == null
        || !NUMBER.matcher(attempt).matches()
        || !NUMBER.matcher(index).matches()) {
      return Optional.empty();
    }
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    var id =
        new ObservedGangPod.Identity(
            metadata.getName(), Integer.parseInt(attempt), Integer.parseInt(index), host);
    AttemptOutcome outcome = outcome(metadata.getName(), status);
    var observed =
        new ObservedGangPod(
            id,
            ApiValueFormat.parse(ObservedGangPod.Phase.class, status.getPhase())
                .orElse(ObservedGangPod.Phase.PENDING),
            pod.isMarkedForDeletion(),
            false,
            EvictionReason.ofReason(status.getReason()).orElse(null),
            requireNonNullElse(status.getMessage(), ""),
            outcome,
            PodDisruptionMapper.of(pod, host, outcome != null));
    var job = new JobId(metadata.getNamespace(), jobName(metadata, jobUid), jobUid);
    return Optional.of(new CachedJobPod(job, observed, resources(pod)));
  }

  CachedJobPod asGone() {
    return new CachedJobPod(job, pod.asGone(), resources);
  }

  BoundJobPod asBound() {
    return new BoundJobPod(job.uid(), pod.id().attempt(), pod.id().host(), resources);
  }

  Owner owner() {
    return new Owner(job.namespace(), job.uid());
  }

  /** Returns "" for a pod that only carries the job's label, or has been orphaned on purpose. */
  private static String jobName(ObjectMeta pod, String jobUid) {
    return pod.getOwnerReferences().stream()
        .filter(owner -> jobUid.equals(owner.getUid()))
        .map(OwnerReference::getName)
        .findFirst()
        .orElse("");
  }

  /** Until kube-scheduler has bound a pod, its host is the one that it is pinned to. */
  private static @Nullable String host(PodSpec spec) {
    if (spec.getNodeName() != null) {
      return spec.getNodeName();
    }
    return Stream.ofNullable(spec.getAffinity())
        .flatMap(affinity -> Stream.ofNullable(affinity.getNodeAffinity()))
        .flatMap(
            nodes -> Stream.ofNullable(nodes.getRequiredDuringSchedulingIgnoredDuringExecution()))
        .flatMap(selector -> selector.getNodeSelectorTerms().stream())
        .flatMap(term -> term.getMatchFields().stream())
        .flatMap(field -> field.getValues().stream())
        .findFirst()
        .orElse(null);
  }

  private static HostResources resources(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .map(Container::getResources)
        .filter(Objects::nonNull)
        .map(resources -> QuantityMapper.resources(resources.getRequests()))
        .reduce(HostResources.NONE, HostResources::plus);
  }

  private static @Nullable AttemptOutcome outcome(String pod, PodStatus status) {
    String text =
        status.getContainerStatuses().stream()
            .filter(container -> PodContract.CONTAINER.equals(container.getName()))
            .findFirst()
            .map(ContainerStatus::getState)
            .map(state -> state.getTerminated())
            .map(terminated -> terminated.getMessage())
            .orElse("");
    try {
      // Any other text is a kubelet's own, or the end of a log.
      return text.startsWith("{") ? AttemptOutcome.parse(text) : null;
    } catch (WireFormatException e) {
      LOG.warnf("Pod %s left no readable outcome: %s", pod, e.getMessage());
      return null;
    }
  }

  /** A pod's job. With the namespace in it, no pod can pose as part of another team's job. */
  record Owner(String namespace, String jobUid) {}
}
