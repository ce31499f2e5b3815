package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.core.scheduling.Snapshot;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Copies the caches into the planner's terms. For the planner's thread only. */
@Singleton
public final class Snapshots {
  private final Caches caches;
  private final JobPods pods;
  private final Heartbeats heartbeats;
  private final Views<DynaJob, JobView> jobs = new Views<>(job -> Optional.of(JobView.of(job)));
  private final Views<Node, Host> hosts = new Views<>(Nodes::host);
  private final Views<DesktopPool, Pool> pools = new Views<>(pool -> Optional.of(Pools.pool(pool)));
  private final Views<TimeWindow, Map.Entry<String, Schedule>> windows =
      new Views<>(Snapshots::window);
  private final Views<Namespace, Map.Entry<String, Grant>> grants = new Views<>(Snapshots::grant);

  Snapshots(Caches caches, JobPods pods, Heartbeats heartbeats) {
    this.caches = caches;
    this.pods = pods;
    this.heartbeats = heartbeats;
  }

  /** Returns every job that isn't being deleted. */
  public List<JobView> jobs() {
    return jobs.of(caches.jobs().list());
  }

  /**
   * Returns the cluster around the given jobs. They are read first, and the pods before the hosts:
   * what frees a host is then never seen without what came before it.
   */
  public Snapshot around(List<WaitingJob> waiting, List<ActiveJob> active) {
    List<Tenant> tenants = pods.tenants();
    List<Host> all =
        hosts.of(caches.nodes().list()).stream()
            .map(
                host ->
                    host.unfit() == null && pods.resting(host.name())
                        ? host.unfitFor("Resting")
                        : host)
            .toList();
    Set<String> lost =
        all.stream()
            .map(Host::name)
            .filter(name -> !heartbeats.alive(name))
            .collect(Collectors.toSet());
    return new Snapshot(site(), all, lost, waiting, active, tenants);
  }

  private Snapshot.Site site() {
    List<Solver> solvers = caches.solvers();
    return new Snapshot.Site(
        byName(windows.of(caches.windows().list())),
        pools.of(caches.pools().list()),
        solvers.stream().map(Snapshots::name).collect(Collectors.toSet()),
        solvers.stream()
            .filter(solver -> solver.getSpec().preselected())
            .map(Snapshots::name)
            .toList(),
        byName(grants.of(caches.namespaces().stream())));
  }

  /** A window that can't be read counts as missing. Its own status says why. */
  private static Optional<Map.Entry<String, Schedule>> window(TimeWindow window) {
    try {
      return Optional.of(Map.entry(name(window), Windows.schedule(window.getSpec())));
    } catch (InvalidSpecException reportedInStatus) {
      return Optional.empty();
    }
  }

  private static Optional<Map.Entry<String, Grant>> grant(Namespace namespace) {
    return Optional.of(
        Map.entry(name(namespace), Grant.of(namespace.getMetadata().getAnnotations())));
  }

  private static <V> Map<String, V> byName(List<Map.Entry<String, V>> entries) {
    return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String name(HasMetadata resource) {
    return resource.getMetadata().getName();
  }
}
