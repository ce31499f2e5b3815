package io.nightgrid.agent.platform.linux;

import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.config.NodeRole;
import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.linux.os.LinuxHostInfo;
import io.nightgrid.agent.platform.linux.sensor.DiskSensor;
import io.nightgrid.agent.platform.linux.sensor.InputDeviceSensor;
import io.nightgrid.agent.platform.linux.sensor.LogindSensor;
import io.nightgrid.agent.platform.linux.sensor.MemorySensor;
import io.nightgrid.agent.platform.linux.sensor.PodResourceOwnership;
import io.nightgrid.agent.platform.linux.sensor.ProcessSensor;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister;
import io.nightgrid.agent.platform.linux.sensor.TerminalSensor;
import io.nightgrid.agent.platform.linux.sensor.X11DisplaySensor;
import io.nightgrid.agent.platform.linux.systemd.LogindClient;
import io.nightgrid.agent.supervisor.SensorPoller;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Chooses the sensors that a configuration asks for. */
public final class LinuxSensorFactory {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private LinuxSensorFactory() {}

  public static SensorPoller create(AgentConfig config, PodResourceOwnership pods) {
    var sensors = new ArrayList<HostSensor>(List.of(new DiskSensor(config.scratchDir(), pods)));
    long offered = config.host().memoryBytes();
    if (config.role() == NodeRole.DEDICATED) {
      sensors.add(new MemorySensor(() -> offered, offered));
      return new SensorPoller(sensors, PATIENCE);
    }

    AgentConfig.Sensing sensing = config.sensing();
    var terminals = new TerminalLister(sensing.terminals());
    var processes = new ProcessSensor(sensing.processes(), terminals, pods);
    LongSupplier available =
        sensing.processes() == ProcessScope.ALL
            ? LinuxHostInfo::availableMemoryBytes
            : () -> offered - processes.residentBytes();
    sensors.addAll(
        List.of(
            new TerminalSensor(terminals, pods), processes, new MemorySensor(available, offered)));
    if (!sensing.inputDevices().isEmpty()) {
      sensors.add(new InputDeviceSensor(sensing.inputDevices(), Path.of("/sys")));
    }
    if (!sensing.displays().isEmpty()) {
      sensors.add(new X11DisplaySensor(sensing.displays(), pods));
    }
    if (sensing.systemBus() != null) {
      sensors.add(new LogindSensor(new LogindClient(sensing.systemBus())));
    }
    return new SensorPoller(sensors, PATIENCE);
  }
}
