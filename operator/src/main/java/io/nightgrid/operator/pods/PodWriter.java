package io.nightgrid.operator.pods;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.core.lifecycle.Attempt;
import io.nightgrid.core.lifecycle.GangPod;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Timing;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Heartbeats;
import io.nightgrid.operator.cluster.JobPods;
import io.nightgrid.operator.cluster.Nodes;
import io.nightgrid.report.HostReport;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes and deletes the pods of jobs. Both may be repeated without harm. */
@Singleton
public final class PodWriter {
  /** The answers by which quotas, admission policies and validation say no. */
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 413, 422);

  private final KubernetesClient client;
  private final Caches caches;
  private final JobPods pods;
  private final Heartbeats heartbeats;
  private final SigningKey key;
  private final Timing timing;

  PodWriter(
      KubernetesClient client,
      Caches caches,
      JobPods pods,
      Heartbeats heartbeats,
      SigningKey key,
      Timing timing) {
    this.client = client;
    this.caches = caches;
    this.pods = pods;
    this.heartbeats = heartbeats;
    this.key = key;
    this.timing = timing;
  }

  /**
   * Makes pods of the active attempt, which must have been stored.
   *
   * @return why a pod was refused, in which case the later ones were not tried
   */
  public Optional<String> create(DynaJob job, JobState state, List<Integer> indices) {
    if (indices.isEmpty()) {
      return Optional.empty();
    }
    Attempt attempt = state.activeAttempt().orElseThrow();
    String solverName = requireNonNull(state.work().solver());
    Optional<Solver> solver = caches.solver(solverName);
    if (solver.isEmpty()) {
      return Optional.of("There is no Solver named %s any more.".formatted(solverName));
    }
    var orders = new Orders(job, solver.get(), attempt, timing, key.get());
    for (int index : indices) {
      String host = attempt.placement().members().get(index).node();
      Optional<HostReport> report = caches.nodes().get(host).flatMap(Nodes::report);
      Optional<String> refusal =
          report.isEmpty()
              ? Optional.of("Node %s has no agent any more.".formatted(host))
              : create(AgentPods.of(job, orders.forHost(index, report.get().startId()), key.get()));
      if (refusal.isPresent()) {
        return refusal;
      }
    }
    return Optional.empty();
  }

  private Optional<String> create(Pod pod) {
    var resource = client.resource(pod);
    try {
      // It exists already if a request was repeated, or an operator died after making it.
      Optional.ofNullable(resource.createOr(taken -> resource.get())).ifPresent(pods::exists);
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (REFUSALS.contains(e.getCode()) && e.getStatus() != null) {
        return Optional.ofNullable(e.getStatus().getMessage());
      }
      throw e;
    }
  }

  /**
   * Asks a pod to go, which gives it one slot to checkpoint. A pod that has ended, or whose host is
   * lost, is removed at once: its agent wipes the host when it is back, and the store fences it.
   */
  public void delete(JobId job, GangPod pod) {
    var resource = client.pods().inNamespace(job.namespace()).withName(pod.seat().name());
    if (pod.ended() || !heartbeats.alive(pod.seat().host())) {
      resource.withGracePeriod(0).delete();
      pods.absent(job, pod.seat().name());
    } else if (!pod.deleting()) {
      resource.delete();
    }
  }
}
