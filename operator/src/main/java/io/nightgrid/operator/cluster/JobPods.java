package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.core.lifecycle.GangPod;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.report.EvictionReason;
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
 * <p>It holds more than a cache would. A pod counts from the moment that its creation is answered,
 * so that a slow watch can't make it look missing. And a deleted pod is remembered as it was last
 * seen, since an agent writes the outcome only just before it deletes the pod.
 */
@Singleton
public final class JobPods {
  private static final Duration REMEMBERED = Duration.ofHours(1);

  /**
   * An agent's word on a pod can come before its word on the host, by at most about this. It is
   * also the longest that kube-scheduler backs off before it binds a pod that has preempted ours.
   */
  private static final Duration REST = Duration.ofSeconds(10);

  private final Changes changes;
  private final Ticker ticker = new Ticker("pods", 1);
  private final Map<PodView.Owner, Map<String, PodView>> byJob = new HashMap<>();
  private final Map<String, GangPod> lastEvictions = new ConcurrentHashMap<>();

  JobPods(Changes changes) {
    this.changes = changes;
  }

  /** Returns once all pods are known. From then on, a change to a pod wakes its job. */
  public void start(KubernetesClient client, Informers informers, Primary<DynaJob> jobs) {
    Consumer<Pod> wakeJob =
        pod ->
            pod.getMetadata()
                .getOwnerReferences()
                .forEach(owner -> jobs.wake(pod.getMetadata().getNamespace(), owner.getName()));
    Consumer<Pod> changed = this::changed;
    Consumer<Pod> deleted = this::deleted;
    informers.start(
        client.pods().inAnyNamespace().withLabel(PodContract.JOB_UID),
        changed.andThen(wakeJob),
        deleted.andThen(wakeJob));
  }

  public synchronized List<GangPod> of(JobId job) {
    return podsOf(job).values().stream().map(PodView::pod).toList();
  }

  /** Returns the pods that are still there, whether or not their job is. */
  public synchronized Map<JobId, List<GangPod>> present() {
    return byJob.values().stream()
        .flatMap(pods -> pods.values().stream())
        .filter(view -> !view.pod().gone())
        .collect(
            Collectors.groupingBy(
                PodView::job, Collectors.mapping(PodView::pod, Collectors.toList())));
  }

  /** Takes note of a pod that the watch may not have shown yet. */
  public void exists(Pod pod) {
    PodView.of(pod).ifPresent(view -> put(view, false));
  }

  /** Takes note that the API server has no such pod, whatever the watch has shown. */
  public synchronized void absent(JobId job, String name) {
    PodView view = podsOf(job).get(name);
    if (view != null && !view.pod().gone()) {
      put(view.asGone(), true);
    }
  }

  synchronized List<Tenant> tenants() {
    return byJob.values().stream()
        .flatMap(pods -> pods.values().stream())
        .filter(view -> !view.pod().ended())
        .map(
            view ->
                new Tenant(
                    view.owner().jobUid(),
                    view.pod().seat().attempt(),
                    view.pod().seat().host(),
                    view.share()))
        .toList();
  }

  /** Returns whether the host has only just thrown a pod out, and so shouldn't get another. */
  boolean resting(String host) {
    return lastEvictions.containsKey(host);
  }

  void changed(Pod pod) {
    PodView.of(pod).ifPresent(view -> put(view, true));
  }

  void deleted(Pod pod) {
    PodView.of(pod).ifPresent(view -> put(view.asGone(), true));
  }

  private Map<String, PodView> podsOf(JobId job) {
    return byJob.getOrDefault(new PodView.Owner(job.namespace(), job.uid()), Map.of());
  }

  private synchronized void put(PodView view, boolean replace) {
    GangPod pod = view.pod();
    Map<String, PodView> pods = byJob.computeIfAbsent(view.owner(), owner -> new HashMap<>());
    PodView before = pods.get(pod.seat().name());
    if (before != null && !replace) {
      return;
    }
    pods.put(pod.seat().name(), view);
    if (pod.gone()) {
      ticker.once(() -> forget(view), REMEMBERED);
    }
    if (pod.ended() && (before == null || !before.pod().ended())) {
      rest(pod);
      changes.signal();
    }
  }

  private void rest(GangPod pod) {
    boolean thrownOut = pod.eviction() != null && pod.eviction() != EvictionReason.WINDOW_CLOSED;
    if (thrownOut || pod.container().setback() != null) {
      lastEvictions.put(pod.seat().host(), pod);
      ticker.once(
          () -> {
            lastEvictions.remove(pod.seat().host(), pod);
            changes.signal();
          },
          REST);
    }
  }

  private synchronized void forget(PodView view) {
    byJob.computeIfPresent(
        view.owner(),
        (owner, pods) -> {
          pods.remove(view.pod().seat().name(), view);
          return pods.isEmpty() ? null : pods;
        });
  }
}
