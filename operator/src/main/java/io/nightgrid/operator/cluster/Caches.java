package io.nightgrid.operator.cluster;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.JobQueue;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.TimeWindow;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's view of the API server: one cache for each kind, apart from pods and leases. */
@Singleton
public final class Caches {
  private final Primary<DynaJob> jobs;
  private final Primary<Node> nodes;
  private final Primary<TimeWindow> windows;
  private final Primary<DesktopPool> pools;
  private final Primary<Solver> solvers;
  private final Changes changes;

  private volatile @Nullable SharedIndexInformer<JobQueue> queues;
  private volatile @Nullable SharedIndexInformer<Namespace> namespaces;

  Caches(Changes changes) {
    this.changes = changes;
    jobs = new Primary<>(changes);
    nodes = new Primary<>(changes);
    windows = new Primary<>(changes);
    pools = new Primary<>(changes);
    solvers = new Primary<>(changes);
  }

  /** Fills the caches that the SDK doesn't. */
  public void start(KubernetesClient client, Informers informers) {

    queues =
        informers.start(
            client.resources(JobQueue.class), any -> changes.signal(), any -> changes.signal());
    namespaces =
        informers.start(client.namespaces(), any -> changes.signal(), any -> changes.signal());
  }

  public Primary<DynaJob> jobs() {
    return jobs;
  }

  /** Returns the nodes that have a Nightgrid role. No other node is watched. */
  public Primary<Node> nodes() {
    return nodes;
  }

  public Primary<TimeWindow> windows() {
    return windows;
  }

  public Primary<DesktopPool> pools() {
    return pools;
  }

  public Primary<Solver> solvers() {
    return solvers;
  }

  public Optional<Solver> solver(String name) {
    return solvers.get(name);
  }

  public Optional<Namespace> namespace(String name) {
    return Optional.ofNullable(requireNonNull(namespaces).getStore().getByKey(name));
  }

  /** Includes the unreadable ones, since a site that has no queue has no limits. */
  List<JobQueue> queues() {
    return all(queues).toList();
  }

  List<Namespace> namespaces() {
    return all(namespaces).toList();
  }

  /** Returns the resources that have no spec to act on. */
  public Stream<HasMetadata> unreadable() {
    return Stream.of(jobs.all(), windows.all(), pools.all(), solvers.all(), all(queues))
        .<HasMetadata>flatMap(kind -> kind)
        .filter(Unreadable::is);
  }

  private static <T> Stream<T> all(@Nullable SharedIndexInformer<T> informer) {
    return requireNonNull(informer).getStore().list().stream();
  }
}
