package io.nightgrid.agent.app;

import io.nightgrid.agent.admission.PodAdmissionRules;
import io.nightgrid.agent.availability.OwnerPreferences;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.NodeRole;
import io.nightgrid.agent.node.ClusterConnector;
import io.nightgrid.agent.node.CpuFactorBenchmark;
import io.nightgrid.agent.owner.OwnerCommandHandler;
import io.nightgrid.agent.owner.OwnerPreferencesStore;
import io.nightgrid.agent.owner.OwnerSocketServer;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.LinuxSensorFactory;
import io.nightgrid.agent.platform.linux.confinement.CgroupConfinement;
import io.nightgrid.agent.platform.linux.confinement.CgroupDelegation;
import io.nightgrid.agent.platform.linux.confinement.RlimitMarkConfinement;
import io.nightgrid.agent.platform.linux.os.LinuxHostInfo;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.runtime.HostQuarantine;
import io.nightgrid.agent.platform.linux.runtime.LinuxPodRuntime;
import io.nightgrid.agent.platform.linux.runtime.PodCommandBuilder;
import io.nightgrid.agent.platform.linux.runtime.PodLogDirectory;
import io.nightgrid.agent.platform.linux.runtime.ScratchDirectoryManager;
import io.nightgrid.agent.platform.linux.systemd.LogindClient;
import io.nightgrid.agent.platform.linux.systemd.SleepInhibitor;
import io.nightgrid.agent.platform.linux.systemd.SystemdWatchdog;
import io.nightgrid.agent.supervisor.DesktopPolicyStore;
import io.nightgrid.agent.supervisor.DrainFileWatcher;
import io.nightgrid.agent.supervisor.PodSupervisor;
import io.nightgrid.agent.supervisor.SensorPoller;
import io.nightgrid.agent.supervisor.TrustedKeyStore;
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
final class NodeAgent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeAgent.class);

  /** Less than systemd waits by default before it kills a service. */
  private static final Duration TIME_TO_CHECKPOINT = Duration.ofSeconds(60);

  private final FileChannel lock;
  private final PodSupervisor supervisor;
  private final ClusterConnector cluster;
  private final DrainFileWatcher drain;
  private final SystemdWatchdog watchdog;
  private final Optional<SleepInhibitor> keepAwake;
  private final @Nullable OwnerSocketServer ownerSocket;

  NodeAgent(AgentConfig config, String version) throws IOException {
    Path stateDir = Files.createDirectories(config.stateDir()).toRealPath();
    lock = lock(stateDir);
    long user = ProcfsReader.ownUser();
    String startId = UUID.randomUUID().toString();
    boolean desktop = config.role() == NodeRole.DESKTOP;

    var keyring = new TrustedKeyStore(config.orderKeys(), stateDir.resolve("order-keys.json"));
    LinuxPodRuntime runtime = runtime(config, stateDir, user);
    SensorPoller sensors = LinuxSensorFactory.create(config, runtime);
    supervisor =
        new PodSupervisor(
            new PodAdmissionRules(
                config.nodeName(),
                startId,
                config.role(),
                config.host().cores(),
                user,
                keyring::validAt),
            sensors,
            new DesktopPolicyStore(stateDir.resolve("policy.json")),
            runtime,
            Clock.systemUTC());
    var preferences = new OwnerPreferencesStore(stateDir.resolve("wishes.json"));
    supervisor.setPreferences(desktop ? preferences.current() : OwnerPreferences.NONE);
    Supplier<HostReport> report = report(config, startId, preferences);
    cluster =
        new ClusterConnector(
            config, report, version, supervisor, keyring, runtime, () -> disk(sensors));

    drain = new DrainFileWatcher(stateDir, supervisor);
    watchdog = new SystemdWatchdog(System.getenv(), supervisor::rounds);
    keepAwake =
        Optional.ofNullable(config.sensing().systemBus())
            .map(bus -> new SleepInhibitor(new LogindClient(bus), supervisor::hasPods));
    Path socket = config.owner().socket();
    var ownerCommands =
        new OwnerCommandHandler(
            preferences, supervisor, config.owner().users(), runtime::users, cluster::wake);
    ownerSocket = desktop && socket != null ? new OwnerSocketServer(socket, ownerCommands) : null;
  }

  /** The host is clean, or set aside, before the cluster hears of this start. */
  void start() throws IOException, InterruptedException {
    supervisor.start(
        () -> {
          cluster.wake();
          keepAwake.ifPresent(SleepInhibitor::wake);
        });
    keepAwake.ifPresent(SleepInhibitor::start);
    Optional.ofNullable(ownerSocket).ifPresent(OwnerSocketServer::start);
    drain.start();
    cluster.start();
    watchdog.start();
  }

  @Override
  public void close() throws IOException {
    supervisor.stopPods(TIME_TO_CHECKPOINT);
    supervisor.close();
    cluster.close();
    watchdog.close();
    drain.close();
    keepAwake.ifPresent(SleepInhibitor::close);
    if (ownerSocket != null) {
      ownerSocket.close();
    }
    lock.close();
  }

  private static LinuxPodRuntime runtime(AgentConfig config, Path stateDir, long user)
      throws IOException {
    AgentConfig.Jobs jobs = config.jobs();
    boolean yielding =
        config.role() == NodeRole.DESKTOP && jobs.priority() == AgentConfig.Priority.IDLE;
    List<Path> cgroups = jobs.cgroups() == null ? CgroupDelegation.ofOwnUnit() : jobs.cgroups();
    if (cgroups.isEmpty()) {
      LOG.warn("No cgroup is delegated to the agent, so pods have no memory limit and may swap");
    }
    var marks = new RlimitMarkConfinement(stateDir);
    return new LinuxPodRuntime(
        new PodCommandBuilder(config.launcher(), user, yielding),
        cgroups.isEmpty() ? marks : new CgroupConfinement(cgroups, marks, yielding),
        new ScratchDirectoryManager(config.scratchDir(), user),
        new PodLogDirectory(stateDir.resolve("logs")),
        new HostQuarantine(jobs.hookTimeLimit(), jobs.setAsideFor()));
  }

  private static Supplier<HostReport> report(
      AgentConfig config, String startId, OwnerPreferencesStore preferences) throws IOException {
    AgentConfig.Host host = config.host();
    double cpuFactor =
        host.cpuFactor() != null
            ? host.cpuFactor()
            : CpuFactorBenchmark.loadOrMeasure(
                config.stateDir().resolve("cpu-factor.json"), LinuxHostInfo.type());
    long swap = LinuxHostInfo.swapBytes();
    String os = LinuxHostInfo.os();
    return () ->
        new HostReport(
            startId,
            host.machineType(),
            cpuFactor,
            swap,
            os,
            config.software(),
            preferences.current().freeBy());
  }

  private static SensorReading.Disk disk(SensorPoller sensors) {
    return sensors.readings().stream()
        .filter(SensorReading.Disk.class::isInstance)
        .map(SensorReading.Disk.class::cast)
        .findFirst()
        .orElse(new SensorReading.Disk(0, 0, 0));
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
