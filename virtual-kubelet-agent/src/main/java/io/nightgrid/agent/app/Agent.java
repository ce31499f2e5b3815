package io.nightgrid.agent.app;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.host.Machine;
import io.nightgrid.agent.host.Procfs;
import io.nightgrid.agent.kube.ClusterLink;
import io.nightgrid.agent.runtime.HostRuntime;
import io.nightgrid.agent.runtime.LauncherCommand;
import io.nightgrid.agent.runtime.MarkConfinement;
import io.nightgrid.agent.runtime.PodLogs;
import io.nightgrid.agent.runtime.Scratch;
import io.nightgrid.agent.sensing.DiskSensor;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.sensing.OwnWork;
import io.nightgrid.agent.sensing.ProcessSensor;
import io.nightgrid.agent.sensing.Sensor;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.sensing.TerminalSensor;
import io.nightgrid.agent.sensing.Terminals;
import io.nightgrid.agent.supervisor.PolicyStore;
import io.nightgrid.agent.supervisor.Supervisor;
import io.nightgrid.report.HostReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The parts of the agent, put together. */
final class Agent implements AutoCloseable {
  private static final Duration SENSOR_PATIENCE = Duration.ofSeconds(15);

  private final FileChannel lock;
  private final Supervisor supervisor;
  private final ClusterLink cluster;

  Agent(AgentConfig config, String version) throws IOException {
    Path stateDir = Files.createDirectories(config.stateDir()).toRealPath();
    lock = lock(stateDir);
    long user = Procfs.ownUser();
    String startId = UUID.randomUUID().toString();
    AgentConfig.Host host = config.host();

    var runtime =
        new HostRuntime(
            new LauncherCommand(config.launcher(), user, config.role() == Role.DESKTOP),
            new MarkConfinement(stateDir),
            new Scratch(config.scratchDir(), user),
            new PodLogs(stateDir.resolve("logs")));
    var sensors = new Sensors(sensorsFor(config, runtime), SENSOR_PATIENCE);
    supervisor =
        new Supervisor(
            new Admission(
                config.nodeName(), startId, config.role(), host.cores(), user, config.orderKeys()),
            sensors,
            new PolicyStore(stateDir.resolve("policy.json")),
            runtime,
            Clock.systemUTC());
    var report =
        new HostReport(
            HostReport.VERSION,
            startId,
            host.machineType(),
            Objects.requireNonNullElse(host.cpuFactor(), 1.0),
            Machine.swapBytes(),
            Machine.os(),
            config.software(),
            null);
    cluster =
        new ClusterLink(config, () -> report, version, supervisor, runtime, () -> disk(sensors));
  }

  /** The host is clean before the cluster hears of this start. */
  void start() throws IOException, InterruptedException {
    supervisor.start(cluster::wake);
    cluster.start();
  }

  @Override
  public void close() throws IOException {
    supervisor.close();
    cluster.close();
    lock.close();
  }

  private static List<Sensor> sensorsFor(AgentConfig config, OwnWork ownWork) {
    var disk = new DiskSensor(config.scratchDir(), ownWork);
    if (config.role() == Role.DEDICATED) {
      return List.of(disk);
    }
    var terminals = new Terminals(config.sensing().terminals());
    return List.of(
        disk,
        new TerminalSensor(terminals, ownWork),
        new ProcessSensor(config.sensing().processes(), terminals, ownWork));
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
