package io.nightgrid.operator.cache;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.concurrent.BackgroundTimer;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The pods of all jobs, by job.
 *
 * <p>It holds more than an informer's cache would. A pod counts from the moment that its creation
 * is answered, so that a slow watch can't make it look missing. A deleted pod is remembered as it
 * was last seen, since an agent writes the outcome only just before it deletes the pod.
 */
@Singleton
public final class JobPodCache {
  private static final Duration DELETED_POD_RETENTION = Duration.ofHours(1);

  /**
   * An agent's report on a pod can precede its report on the host by about this much. It is also
   * the longest that kube-scheduler backs off before it binds a pod that has preempted a job's pod.
   */
  private static final Duration HOST_COOLDOWN = Duration.ofSeconds(10);

  private final ReplanSignal replan;
  private final BackgroundTimer timer = new BackgroundTimer("pods", 1);
  private final Map<CachedJobPod.Owner, Map<String, CachedJobPod>> byJob = new HashMap<>();
  private final Map<String, ObservedGangPod> lastEvictions = new ConcurrentHashMap<>();

  JobPodCache(ReplanSignal replan) {
    this.replan = replan;
  }

  /** Returns once all pods are known. From then on, a change to a pod reconciles its job. */
  public void start(
      KubernetesClient client, InformerRunner informers, PrimaryResourceCache<DynaJob> jobs) {
    Consumer<Pod> reconcileJob =
        pod ->
            pod.getMetadata()
                .getOwnerReferences()
                .forEach(
                    owner -> jobs.reconcile(pod.getMetadata().getNamespace(), owner.getName()));
    Consumer<Pod> changed = this::changed;
    Consumer<Pod> deleted = this::deleted;
    informers.start(
        client.pods().inAnyNamespace().withLabel(PodContract.JOB_UID),
        changed.andThen(reconcileJob),
        deleted.andThen(reconcileJob));
  }

  public synchronized List<ObservedGangPod> of(JobId job) {
    return podsOf(job).values().stream().map(CachedJobPod::pod).toList();
  }

  /** Returns the pods that are still there, whether or not their job is. */
  public synchronized Map<JobId, List<ObservedGangPod>> present() {
    return byJob.values().stream()
        .flatMap(pods -> pods.values().stream())
        .filter(view -> !view.pod().gone())
        .collect(
            Collectors.groupingBy(
                CachedJobPod::job, Collectors.mapping(CachedJobPod::pod, Collectors.toList())));
  }

  /** Records a pod that the watch may not have shown yet. */
  public void assumeCreated(Pod pod) {
    CachedJobPod.of(pod).ifPresent(view -> put(view, false));
  }

  /** Records that the API server has no such pod, whatever the watch has shown. */
  public synchronized void assumeDeleted(JobId job, String name) {
    CachedJobPod view = podsOf(job).get(name);
    if (view != null && !view.pod().gone()) {
      put(view.asGone(), true);
    }
  }

  public synchronized List<BoundJobPod> boundPods() {
    return byJob.values().stream()
        .flatMap(pods -> pods.values().stream())
        .filter(view -> !view.pod().ended())
        .map(CachedJobPod::asBound)
        .toList();
  }

  /** Returns whether the host has only just evicted a pod, and so shouldn't get another. */
  public boolean coolingDown(String host) {
    return lastEvictions.containsKey(host);
  }

  void changed(Pod pod) {
    CachedJobPod.of(pod).ifPresent(view -> put(view, true));
  }

  void deleted(Pod pod) {
    CachedJobPod.of(pod).ifPresent(view -> put(view.asGone(), true));
  }

  private Map<String, CachedJobPod> podsOf(JobId job) {
    return byJob.getOrDefault(new CachedJobPod.Owner(job.namespace(), job.uid()), Map.of());
  }

  private synchronized void put(CachedJobPod view, boolean replace) {
    ObservedGangPod pod = view.pod();
    Map<String, CachedJobPod> pods = byJob.computeIfAbsent(view.owner(), owner -> new HashMap<>());
    CachedJobPod before = pods.get(pod.id().name());
    if (before != null && !replace) {
      return;
    }
    pods.put(pod.id().name(), view);
    if (pod.gone()) {
      timer.once(() -> forget(view), DELETED_POD_RETENTION);
    }
    if (pod.ended() && (before == null || !before.pod().ended())) {
      startCooldown(pod);
      replan.signal();
    }
  }

  private void startCooldown(ObservedGangPod pod) {
    boolean evicted = pod.eviction() != null && pod.eviction() != EvictionReason.WINDOW_CLOSED;
    if (evicted || pod.container().disruption() != null) {
      lastEvictions.put(pod.id().host(), pod);
      timer.once(
          () -> {
            lastEvictions.remove(pod.id().host(), pod);
            replan.signal();
          },
          HOST_COOLDOWN);
    }
  }

  private synchronized void forget(CachedJobPod view) {
    byJob.computeIfPresent(
        view.owner(),
        (owner, pods) -> {
          pods.remove(view.pod().id().name(), view);
          return pods.isEmpty() ? null : pods;
        });
  }
}
