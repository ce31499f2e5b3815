package io.nightgrid.agent.platform.linux;

import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.NodeRole;
import io.nightgrid.agent.platform.HostPlatform;
import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.PodRuntime;
import io.nightgrid.agent.platform.PowerPlan;
import io.nightgrid.agent.platform.linux.os.LinuxHostInfo;
import io.nightgrid.agent.platform.linux.runtime.LinuxPodRuntime;
import io.nightgrid.agent.platform.linux.sensor.DiskSensor;
import io.nightgrid.agent.platform.linux.sensor.InputDeviceSensor;
import io.nightgrid.agent.platform.linux.sensor.LogindSensor;
import io.nightgrid.agent.platform.linux.sensor.MemorySensor;
import io.nightgrid.agent.platform.linux.sensor.PowerSensor;
import io.nightgrid.agent.platform.linux.sensor.ProcessSensor;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister;
import io.nightgrid.agent.platform.linux.sensor.TerminalSensor;
import io.nightgrid.agent.platform.linux.sensor.X11DisplaySensor;
import io.nightgrid.agent.platform.linux.systemd.LogindClient;
import io.nightgrid.agent.platform.linux.systemd.PowerController;
import io.nightgrid.agent.platform.linux.systemd.SystemdWatchdog;
import io.nightgrid.agent.platform.linux.systemd.WakeAlarm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Assembles the Linux pod runtime, sensors and power control that a configuration asks for. */
public final class LinuxPlatform implements HostPlatform {
  private final LinuxPodRuntime runtime;
  private final List<HostSensor> sensors;
  private final WakeAlarm alarm = new WakeAlarm();
  private final Optional<PowerController> power;
  private final SystemdWatchdog watchdog = new SystemdWatchdog(System.getenv());

  /** Takes the real path of a state folder that the caller has locked against other agents. */
  public LinuxPlatform(AgentConfig config, Path stateDir, long agentUser) throws IOException {
    runtime = LinuxPodRuntimeFactory.create(config, stateDir, agentUser);
    sensors = List.copyOf(createSensors(config, runtime, alarm));
    Path bus = config.sensing().systemBus();
    power =
        Optional.ofNullable(bus)
            .map(LogindClient::new)
            .map(logind -> new PowerController(logind, alarm));
  }

  @Override
  public PodRuntime podRuntime() {
    return runtime;
  }

  @Override
  public List<HostSensor> sensors() {
    return sensors;
  }

  @Override
  public void setPowerPlan(PowerPlan plan) {
    power.ifPresent(controller -> controller.setPlan(plan));
  }

  @Override
  public void start(LongSupplier rounds) {
    power.ifPresent(PowerController::start);
    watchdog.start(rounds);
  }

  @Override
  public void close() {
    watchdog.close();
    power.ifPresent(PowerController::close);
  }

  private static List<HostSensor> createSensors(
      AgentConfig config, LinuxPodRuntime pods, WakeAlarm alarm) {
    var disk = new DiskSensor(config.scratchDir(), pods);
    long offered = config.host().memoryBytes();
    if (config.role() == NodeRole.DEDICATED) {
      return List.of(disk, new MemorySensor(() -> offered, offered));
    }
    AgentConfig.Sensing sensing = config.sensing();
    var terminals = new TerminalLister(sensing.terminals());
    var processes = new ProcessSensor(sensing.processes(), terminals, pods);
    LongSupplier available =
        sensing.processes() == AgentConfig.ProcessScope.ALL
            ? LinuxHostInfo::availableMemoryBytes
            : () -> offered - processes.residentBytes();
    var sensors = new ArrayList<>(List.of(disk, new TerminalSensor(terminals, pods), processes));
    sensors.add(new MemorySensor(available, offered));
    if (sensing.processes() == AgentConfig.ProcessScope.ALL) {
      Path supplies = Path.of("/sys/class/power_supply");
      sensors.add(new PowerSensor(supplies, Path.of("/proc/uptime"), alarm::isDue));
    }
    if (!sensing.inputDevices().isEmpty()) {
      sensors.add(new InputDeviceSensor(sensing.inputDevices(), Path.of("/sys")));
    }
    if (!sensing.displays().isEmpty()) {
      sensors.add(new X11DisplaySensor(sensing.displays(), pods));
    }
    if (sensing.systemBus() != null) {
      sensors.add(new LogindSensor(new LogindClient(sensing.systemBus())));
    }
    return sensors;
  }
}
