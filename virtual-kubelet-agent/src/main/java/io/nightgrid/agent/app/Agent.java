package io.nightgrid.agent.app;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.availability.Wishes;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.host.CpuFactor;
import io.nightgrid.agent.host.Logind;
import io.nightgrid.agent.host.Machine;
import io.nightgrid.agent.host.Procfs;
import io.nightgrid.agent.kube.ClusterLink;
import io.nightgrid.agent.owner.OwnerDesk;
import io.nightgrid.agent.owner.OwnerSocket;
import io.nightgrid.agent.owner.WishStore;
import io.nightgrid.agent.runtime.CgroupConfinement;
import io.nightgrid.agent.runtime.Delegation;
import io.nightgrid.agent.runtime.HostRuntime;
import io.nightgrid.agent.runtime.LauncherCommand;
import io.nightgrid.agent.runtime.MarkConfinement;
import io.nightgrid.agent.runtime.PodLogs;
import io.nightgrid.agent.runtime.Scratch;
import io.nightgrid.agent.runtime.Upkeep;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.supervisor.Keyring;
import io.nightgrid.agent.supervisor.PolicyStore;
import io.nightgrid.agent.supervisor.Supervisor;
import io.nightgrid.agent.system.Drain;
import io.nightgrid.agent.system.KeepAwake;
import io.nightgrid.agent.system.Watchdog;
import io.nightgrid.protocol.report.HostReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of the agent, put together. */
final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  /** Less than systemd waits by default before it kills a service. */
  private static final Duration TIME_TO_CHECKPOINT = Duration.ofSeconds(60);

  private final FileChannel lock;
  private final Supervisor supervisor;
  private final ClusterLink cluster;
  private final Drain drain;
  private final Watchdog watchdog;
  private final Optional<KeepAwake> keepAwake;
  private final @Nullable OwnerSocket ownerSocket;

  Agent(AgentConfig config, String version) throws IOException {
    Path stateDir = Files.createDirectories(config.stateDir()).toRealPath();
    lock = lock(stateDir);
    long user = Procfs.ownUser();
    String startId = UUID.randomUUID().toString();
    boolean desktop = config.role() == Role.DESKTOP;

    var keyring = new Keyring(config.orderKeys(), stateDir.resolve("order-keys.json"));
    HostRuntime runtime = runtime(config, stateDir, user);
    Sensors sensors = Senses.of(config, runtime);
    supervisor =
        new Supervisor(
            new Admission(
                config.nodeName(),
                startId,
                config.role(),
                config.host().cores(),
                user,
                keyring::at),
            sensors,
            new PolicyStore(stateDir.resolve("policy.json")),
            runtime,
            Clock.systemUTC());
    var wishes = new WishStore(stateDir.resolve("wishes.json"));
    supervisor.wishes(desktop ? wishes.current() : Wishes.NONE);
    Supplier<HostReport> report = report(config, startId, wishes);
    cluster =
        new ClusterLink(config, report, version, supervisor, keyring, runtime, () -> disk(sensors));

    drain = new Drain(stateDir, supervisor);
    watchdog = new Watchdog(System.getenv(), supervisor::rounds);
    keepAwake =
        Optional.ofNullable(config.sensing().systemBus())
            .map(bus -> new KeepAwake(new Logind(bus), supervisor::hasPods));
    Path socket = config.owner().socket();
    var desk =
        new OwnerDesk(wishes, supervisor, config.owner().users(), runtime::users, cluster::wake);
    ownerSocket = desktop && socket != null ? new OwnerSocket(socket, desk) : null;
  }

  /** The host is clean, or set aside, before the cluster hears of this start. */
  void start() throws IOException, InterruptedException {
    supervisor.start(
        () -> {
          cluster.wake();
          keepAwake.ifPresent(KeepAwake::wake);
        });
    keepAwake.ifPresent(KeepAwake::start);
    Optional.ofNullable(ownerSocket).ifPresent(OwnerSocket::start);
    drain.start();
    cluster.start();
    watchdog.start();
  }

  @Override
  public void close() throws IOException {
    supervisor.dismiss(TIME_TO_CHECKPOINT);
    supervisor.close();
    cluster.close();
    watchdog.close();
    drain.close();
    keepAwake.ifPresent(KeepAwake::close);
    if (ownerSocket != null) {
      ownerSocket.close();
    }
    lock.close();
  }

  private static HostRuntime runtime(AgentConfig config, Path stateDir, long user)
      throws IOException {
    AgentConfig.Jobs jobs = config.jobs();
    boolean yielding =
        config.role() == Role.DESKTOP && jobs.priority() == AgentConfig.Priority.IDLE;
    List<Path> cgroups = jobs.cgroups() == null ? Delegation.ofOwnUnit() : jobs.cgroups();
    if (cgroups.isEmpty()) {
      LOG.warn("No cgroup is delegated to the agent, so pods have no memory limit and may swap");
    }
    var marks = new MarkConfinement(stateDir);
    return new HostRuntime(
        new LauncherCommand(config.launcher(), user, yielding),
        cgroups.isEmpty() ? marks : new CgroupConfinement(cgroups, marks, yielding),
        new Scratch(config.scratchDir(), user),
        new PodLogs(stateDir.resolve("logs")),
        new Upkeep(jobs.hookTimeLimit(), jobs.setAsideFor()));
  }

  private static Supplier<HostReport> report(AgentConfig config, String startId, WishStore wishes)
      throws IOException {
    AgentConfig.Host host = config.host();
    double cpuFactor =
        host.cpuFactor() != null
            ? host.cpuFactor()
            : CpuFactor.of(config.stateDir().resolve("cpu-factor.json"), Machine.type());
    long swap = Machine.swapBytes();
    String os = Machine.os();
    return () ->
        new HostReport(
            startId,
            host.machineType(),
            cpuFactor,
            swap,
            os,
            config.software(),
            wishes.current().freeBy());
  }

  private static Observation.Disk disk(Sensors sensors) {
    return sensors.observations().stream()
        .filter(Observation.Disk.class::isInstance)
        .map(Observation.Disk.class::cast)
        .findFirst()
        .orElse(new Observation.Disk(0, 0, 0));
  }

  /** A second agent would take the first one's pods for leftovers, and kill them. */
  private static FileChannel lock(Path stateDir) throws IOException {
    FileChannel file =
        FileChannel.open(
            stateDir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (file.tryLock() == null) {
      file.close();
      throw new IOException(
          "Another agent is using %s. Stop it, or give each its own stateDir and scratchDir."
              .formatted(stateDir));
    }
    return file;
  }
}
