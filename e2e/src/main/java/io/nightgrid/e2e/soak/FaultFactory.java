package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.soak.InjectableFault.SharedComponent;
import io.nightgrid.e2e.soak.check.PromiseChecker;
import io.nightgrid.e2e.soak.cluster.FuseFileServer;
import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.e2e.soak.cluster.SoakTestHost;
import io.nightgrid.e2e.soak.workload.SoakEngineer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Makes a fault of a given kind that hits a running rank. */
record FaultFactory(
    SoakCluster cluster,
    SoakTimeWindow window,
    SoakEngineer engineer,
    SlurmDayShift dayShift,
    PromiseChecker checker,
    Random random) {
  /** Returns nothing if the rank is no target for this kind. */
  Optional<InjectableFault> against(ObservedProcess rank, FaultKind kind) {
    SoakTestHost host = cluster.hostOf(rank);
    ObservedProcess.Gang gang = Objects.requireNonNull(rank.gang());
    boolean isTarget =
        kind.isEngineersMistake()
            ? engineer.hasSubmitted(gang.job())
            : kind != FaultKind.OWNER_RETURNS || host.agentHost().isDesktop();
    return isTarget ? Optional.of(create(kind, host, gang)) : Optional.empty();
  }

  private InjectableFault create(FaultKind kind, SoakTestHost host, ObservedProcess.Gang gang) {
    String description = "%s on %s under %s".formatted(kind, host, gang.job());
    Set<SoakTestHost> target = Set.of(host);
    Set<SharedComponent> store = Set.of(SharedComponent.STORE);
    FuseFileServer server = cluster.fileServer();
    return switch (kind) {
      case OWNER_RETURNS ->
          new InjectableFault(description, target, host::ownerReturns, host::ownerLeaves);
      case HOST_DIES -> new InjectableFault(description, target, host::cutPower, host::plugIn);
      case AGENT_KILLED -> new InjectableFault(description, target, host.agentHost().agent()::kill);
      case LAUNCHER_KILLED ->
          new InjectableFault(
              description, target, () -> host.signal("KILL", FaultFactory::isLauncher));
      case PEER_COPY_DAMAGED ->
          new InjectableFault(description, target, () -> damageCopiesAndKillLauncher(host));
      case PARTITION -> new InjectableFault(description, target, host::unplug, host::plugIn);
      case SCRATCH_FULL ->
          new InjectableFault(description, target, host.scratch()::fill, host.scratch()::free);
      case CLOCK_JUMPS -> clockJump(description, host);
      case GANG_FROZEN -> freeze(gang);
      case OPERATOR_KILLED ->
          new InjectableFault(
              kind.name(),
              Set.of(SharedComponent.OPERATOR),
              cluster.site().cluster().operator()::kill);
      case API_SERVER_KILLED -> kill(kind, cluster.controlPlane().apiServer());
      case ETCD_KILLED -> kill(kind, cluster.controlPlane().etcd());
      case STORE_FULL ->
          new InjectableFault(kind.name(), store, server.disk()::fill, server.disk()::free);
      case STORE_HUNG ->
          new InjectableFault(
              kind.name(),
              Set.of(SharedComponent.STORE, SharedComponent.MOUNT),
              server::hang,
              server::resume);
      case SYSTEM_LOAD -> systemLoad();
      case MOUNT_MISSING -> missingMount(description, host);
      case HOST_MISREADS -> misreads(description, host);
      case BRIDGE_KILLED ->
          new InjectableFault(
              kind.name(), Set.of(SharedComponent.BRIDGE), cluster.batch().bridge()::kill);
      case SLURM_NODES_FREED ->
          new InjectableFault(
              kind.name(), Set.of(SharedComponent.SLURM_NODES), dayShift::cancel, dayShift::submit);
      case JOB_REPLACED -> mistake(kind, gang, engineer::replace);
      case INPUT_EDITED -> mistake(kind, gang, engineer::edit);
      case FOLDER_COPIED -> mistake(kind, gang, this::copyFolder);
      case STORE_REMOVED -> mistake(kind, gang, this::removeStore);
      case WINDOW_EDITED -> windowEdit();
    };
  }

  private static InjectableFault mistake(
      FaultKind kind, ObservedProcess.Gang gang, Consumer<String> action) {
    return new InjectableFault(
        kind + " " + gang.job(),
        Set.of(SharedComponent.API, SharedComponent.STORE),
        () -> action.accept(gang.job()));
  }

  private void copyFolder(String job) {
    checker.checkStores();
    engineer.copyFolder(job);
  }

  private void removeStore(String job) {
    checker.expectRemovedStore(job);
    engineer.removeStore(job);
  }

  /** All hosts share the machine's cores, so each has its ranks and its launcher slowed. */
  private InjectableFault systemLoad() {
    var load = new AtomicReference<BackgroundProcess>();
    return new InjectableFault(
        FaultKind.SYSTEM_LOAD.name(),
        Set.of(SharedComponent.CPU),
        () -> load.set(cluster.sandbox().start("system-load", "sha256sum", "/dev/zero")),
        () -> Objects.requireNonNull(load.get()).close());
  }

  /** Jobs avoid the host for minutes, unless its agent is restarted after the repair. */
  private InjectableFault missingMount(String description, SoakTestHost host) {
    Path share = cluster.fileServer().share();
    return new InjectableFault(
        description,
        Set.of(host, SharedComponent.MOUNT),
        () -> host.mountOver(share, cluster.sandbox().publicFolder("empty-mount-point")),
        () -> {
          host.unmount(share);
          host.agentHost().agent().stop();
        });
  }

  /** The attempt is ended too, so that the next one reads a checkpoint. */
  private InjectableFault misreads(String description, SoakTestHost host) {
    FuseFileServer server = cluster.fileServer();
    return new InjectableFault(
        description,
        Set.of(host, SharedComponent.MOUNT),
        () -> {
          host.mountOver(server.share(), server.misreadShare());
          host.signal("KILL", FaultFactory::isLauncher);
        },
        () -> host.unmount(server.share()));
  }

  /** The other hosts are left with nothing but damaged copies of this one's dump. */
  private void damageCopiesAndKillLauncher(SoakTestHost lost) {
    String damage = "for copy; do printf rot | dd of=\"$copy\" conv=notrunc,nocreat; done";
    for (SoakTestHost host : cluster.hosts()) {
      String scratch = host.agentHost().scratch().toString();
      ForegroundProcess.run(
          "find",
          scratch,
          "-path",
          "*/peer-dumps/*/peer-*",
          "-exec",
          "sh",
          "-c",
          damage,
          "sh",
          "{}",
          "+");
    }
    lost.signal("KILL", FaultFactory::isLauncher);
  }

  static boolean isLauncher(ObservedProcess process) {
    return process.belongsToAJob() && process.name().equals("java");
  }

  private InjectableFault clockJump(String description, SoakTestHost host) {
    int hours = random.nextInt(2, 12) * (random.nextBoolean() ? 1 : -1);
    return new InjectableFault(
        "%s, by %+d h".formatted(description, hours),
        Set.of(host),
        () -> host.setClock(hours),
        () -> host.setClock(0));
  }

  /** The agents freeze too, as on desktops that are put to sleep. */
  private InjectableFault freeze(ObservedProcess.Gang gang) {
    Set<SoakTestHost> hosts =
        cluster.ranks().stream()
            .filter(rank -> gang.equals(rank.gang()))
            .map(cluster::hostOf)
            .collect(Collectors.toSet());
    return new InjectableFault(
        "%s on %s under %s".formatted(FaultKind.GANG_FROZEN, hosts, gang.job()),
        hosts,
        () -> hosts.forEach(host -> host.signal("STOP", process -> true)),
        () -> hosts.forEach(host -> host.signal("CONT", process -> true)));
  }

  private InjectableFault kill(FaultKind kind, BackgroundProcess victim) {
    BareControlPlane controlPlane = cluster.controlPlane();
    return new InjectableFault(
        kind.name(),
        Set.of(SharedComponent.API),
        victim::kill,
        () -> {
          controlPlane.etcd().start();
          controlPlane.apiServer().start();
          controlPlane.awaitReady();
        });
  }

  private InjectableFault windowEdit() {
    Duration left = Duration.ofSeconds(random.nextInt(150));
    return new InjectableFault(
        "%s to close in %d s".formatted(FaultKind.WINDOW_EDITED, left.toSeconds()),
        Set.of(SharedComponent.API),
        () -> window.closeIn(left));
  }
}
