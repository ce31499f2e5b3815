package io.nightgrid.agent.app;

import io.nightgrid.agent.admission.PodAdmissionRules;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.NodeRole;
import io.nightgrid.agent.node.ClusterConnector;
import io.nightgrid.agent.node.CpuFactorBenchmark;
import io.nightgrid.agent.node.HostInventoryScanner;
import io.nightgrid.agent.owner.OwnerCommandHandler;
import io.nightgrid.agent.owner.OwnerPreferencesFile;
import io.nightgrid.agent.owner.OwnerSocketServer;
import io.nightgrid.agent.platform.HostInfo;
import io.nightgrid.agent.platform.HostPlatform;
import io.nightgrid.agent.platform.PodRuntime;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Disk;
import io.nightgrid.agent.platform.linux.LinuxPlatform;
import io.nightgrid.agent.platform.linux.WslPlatform;
import io.nightgrid.agent.platform.linux.os.NetworkMounts;
import io.nightgrid.agent.platform.linux.sensor.GuardSensor;
import io.nightgrid.agent.supervisor.DesktopPolicyFile;
import io.nightgrid.agent.supervisor.PodSupervisor;
import io.nightgrid.agent.supervisor.SensorPoller;
import io.nightgrid.agent.supervisor.TrustedKeysFile;
import io.nightgrid.agent.supervisor.UpgradeDrainWatcher;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuestReport;
import io.nightgrid.protocol.policy.OwnerPreferences;
import io.nightgrid.protocol.report.HostReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the parts of the agent together, and starts and stops them in order. */
final class NodeAgent implements AutoCloseable {

  private static final Duration SENSOR_TIMEOUT = Duration.ofSeconds(15);

  /** Less than systemd waits by default before it kills a service. */
  private static final Duration TIME_TO_CHECKPOINT = Duration.ofSeconds(60);

  private final FileChannel lock;
  private final HostPlatform platform;
  private final PodSupervisor supervisor;
  private final ClusterConnector cluster;
  private final UpgradeDrainWatcher drain;

  private final @Nullable OwnerSocketServer ownerSocket;

  private final @Nullable GuardSensor guard;
  private final GuardResponder guardResponder = new GuardResponder();

  /** With {@code guarded}, the agent runs in WSL, and a guard on Windows senses the owner. */
  NodeAgent(AgentConfig config, HostInfo host, String version, boolean guarded) throws IOException {
    Path stateDir = Files.createDirectories(config.stateDir()).toRealPath();
    lock = lock(stateDir);

    String startId = UUID.randomUUID().toString();
    boolean desktop = config.role() == NodeRole.DESKTOP;

    var trustedKeys = new TrustedKeysFile(config.orderKeys(), stateDir.resolve("order-keys.json"));
    long memory = config.host().memoryBytes();
    guard =
        guarded
            ? new GuardSensor(System.in, System.out, memory, this::answerGuard, System::nanoTime)
            : null;
    platform =
        guard == null
            ? new LinuxPlatform(config, stateDir, host.agentUser())
            : new WslPlatform(config, stateDir, host.agentUser(), guard);
    PodRuntime runtime = platform.podRuntime();
    var sensors = new SensorPoller(platform.sensors(), SENSOR_TIMEOUT);
    int cores = config.host().cores();
    var admission =
        new PodAdmissionRules(
            config.nodeName(),
            startId,
            config.role(),
            config.observeOnly(),
            cores,
            host.agentUser(),
            trustedKeys::validAt);
    var policies = new DesktopPolicyFile(stateDir.resolve("policy.json"));
    supervisor = new PodSupervisor(admission, sensors, policies, runtime, Clock.systemUTC());
    var preferences = new OwnerPreferencesFile(stateDir.resolve("wishes.json"));
    supervisor.setPreferences(desktop ? preferences.current() : OwnerPreferences.NONE);
    Supplier<HostReport> report =
        report(
            config,
            host,
            startId,
            guarded ? guardResponder::preferences : preferences::current,
            () -> guarded && !guardResponder.isReachable());
    boolean defaultType = config.host().machineType().equals(host.machineType());
    var inventory =
        new HostInventoryScanner(defaultType ? host.modelType() : null, NetworkMounts::read);
    var facts = new ClusterConnector.HostFacts(report, inventory, () -> disk(sensors));
    cluster = new ClusterConnector(config, facts, version, supervisor, trustedKeys, runtime);

    drain = new UpgradeDrainWatcher(stateDir, supervisor);

    Path socket = config.owner().socket();
    var ownerCommands =
        new OwnerCommandHandler(
            preferences, supervisor, config.owner().users(), runtime::users, cluster::wake);
    ownerSocket =
        desktop && !guarded && socket != null ? new OwnerSocketServer(socket, ownerCommands) : null;
  }

  /** The host is clean, or quarantined, before the agent connects to the cluster. */
  void start() throws IOException, InterruptedException {
    supervisor.start(
        () -> {
          cluster.wake();
          platform.setPowerPlan(supervisor.status().power());
        });

    Optional.ofNullable(ownerSocket).ifPresent(OwnerSocketServer::start);
    drain.start();
    cluster.start();
    platform.start(supervisor::rounds);
  }

  /** Waits for ever, unless a guard has gone or is about to end the virtual machine. */
  void awaitEnd() throws InterruptedException {
    if (guard == null) {
      Thread.currentThread().join();
    } else {
      guard.awaitEnd();
    }
  }

  private GuestReport answerGuard(GuardReading reading) {
    return guardResponder.answer(reading, supervisor, cluster::wake);
  }

  @Override
  public void close() throws IOException {
    supervisor.stopPods(TIME_TO_CHECKPOINT);
    supervisor.close();
    cluster.close();
    platform.close();
    drain.close();

    if (ownerSocket != null) {
      ownerSocket.close();
    }
    lock.close();
  }

  private static Supplier<HostReport> report(
      AgentConfig config,
      HostInfo host,
      String startId,
      Supplier<OwnerPreferences> preferences,
      BooleanSupplier singleHostOnly)
      throws IOException {
    Double given = config.host().cpuFactor();
    Path saved = config.stateDir().resolve("cpu-factor.json");
    double factor =
        given != null ? given : CpuFactorBenchmark.loadOrMeasure(saved, host.modelType());
    return () ->
        new HostReport(
                startId,
                config.host().machineType(),
                factor,
                host.swapBytes(),
                host.os(),
                config.software(),
                preferences.get().freeBy())
            .withSingleHostOnly(singleHostOnly.getAsBoolean());
  }

  private static Disk disk(SensorPoller sensors) {
    return SensorReading.all(Disk.class, sensors.readings()).findFirst().orElse(new Disk(0, 0, 0));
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
