package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.JobQueue;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.core.scheduling.Snapshot;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Copies the caches into the planner's terms. For the planner's thread only. */
@Singleton
public final class Snapshots {
  private static final Logger LOG = Logger.getLogger(Snapshots.class);
  private static final String SHARE = "nightgrid.io/share";

  private final Caches caches;
  private final OtherPods otherPods;
  private final LicensePools licenses;
  private final JobPods pods;
  private final Heartbeats heartbeats;
  private final Containers containers;
  private final Views<DynaJob, JobView> jobs = new Views<>(job -> Optional.of(JobView.of(job)));
  private final Views<Node, Host> hosts = new Views<>(Nodes::host);
  private final Views<DesktopPool, Pool> pools = new Views<>(pool -> Optional.of(Pools.pool(pool)));
  private final Views<TimeWindow, Map.Entry<String, Schedule>> windows =
      new Views<>(Snapshots::window);
  private final Views<Namespace, Map.Entry<String, Grant>> grants = new Views<>(Snapshots::grant);

  private final Views<Namespace, Map.Entry<String, Integer>> shares = new Views<>(Snapshots::share);
  private final Views<JobQueue, QueueRules> queues = new Views<>(Snapshots::rules);

  Snapshots(
      Caches caches,
      JobPods pods,
      OtherPods otherPods,
      Heartbeats heartbeats,
      LicensePools licenses,
      Containers containers) {
    this.containers = containers;
    this.otherPods = otherPods;
    this.licenses = licenses;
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
    Stream<String> dedicated =
        all.stream().filter(host -> host.role() == Host.Role.DEDICATED).map(Host::name);
    boolean kubelets =
        all.stream()
            .anyMatch(
                host -> host.role() == Host.Role.DEDICATED && host.machine().runsContainers());
    List<WaitingJob> queue = kubelets ? withObstaclesToContainers(waiting) : waiting;
    return new Snapshot(site(), all, lost, queue, active, tenants, otherPods.on(dedicated));
  }

  private List<WaitingJob> withObstaclesToContainers(List<WaitingJob> waiting) {
    Optional<Solver> byDefault =
        caches.solvers().list().filter(solver -> solver.getSpec().preselected()).findFirst();
    return waiting.stream()
        .map(
            job ->
                (job.solver() == null ? byDefault : caches.solver(job.solver()))
                    .flatMap(solver -> obstacle(job.id(), solver))
                    .map(job::outsideContainers)
                    .orElse(job))
        .toList();
  }

  private Optional<String> obstacle(JobId id, Solver solver) {
    return caches
        .jobs()
        .get(id.namespace(), id.name())
        .flatMap(job -> containers.obstacle(job, solver));
  }

  private Snapshot.Site site() {
    List<Solver> solvers = caches.solvers().list().toList();
    return new Snapshot.Site(
        byName(windows.of(caches.windows().list())),
        pools.of(caches.pools().list()),
        solvers.stream().collect(Collectors.toMap(Snapshots::name, Specs::rules)),
        solvers.stream()
            .filter(solver -> solver.getSpec().preselected())
            .map(Snapshots::name)
            .toList(),
        byName(grants.of(caches.namespaces().stream())),
        byName(shares.of(caches.namespaces().stream())),
        queues.of(caches.queues().stream()),
        licenses.of(solvers));
  }

  /** A window that can't be read counts as missing. Its own status says why. */
  static Optional<Map.Entry<String, Schedule>> window(TimeWindow window) {
    try {
      return Optional.of(Map.entry(name(window), Windows.schedule(window.getSpec())));
    } catch (InvalidSpecException reportedInStatus) {
      return Optional.empty();
    }
  }

  private static Optional<QueueRules> rules(JobQueue queue) {
    return Optional.of(
        Unreadable.is(queue) ? QueueRules.unreadable(name(queue)) : Specs.rules(queue));
  }

  private static Optional<Map.Entry<String, Grant>> grant(Namespace namespace) {
    return Optional.of(
        Map.entry(name(namespace), Grant.of(namespace.getMetadata().getAnnotations())));
  }

  private static Optional<Map.Entry<String, Integer>> share(Namespace namespace) {
    String weight = namespace.getMetadata().getAnnotations().getOrDefault(SHARE, "1").strip();
    if (!weight.matches("[1-9]\\d{0,5}")) {
      LOG.warnf(
          "Namespace %s has a share of 1, since %s is \"%s\". Set a whole number from 1 to 999999.",
          name(namespace), SHARE, weight);
      return Optional.empty();
    }
    return Optional.of(Map.entry(name(namespace), Integer.parseInt(weight)));
  }

  private static <V> Map<String, V> byName(List<Map.Entry<String, V>> entries) {
    return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String name(HasMetadata resource) {
    return resource.getMetadata().getName();
  }
}
