package io.nightgrid.agent.app;

import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.host.Logind;
import io.nightgrid.agent.host.Machine;
import io.nightgrid.agent.sensing.DiskSensor;
import io.nightgrid.agent.sensing.DisplaySensor;
import io.nightgrid.agent.sensing.InputDeviceSensor;
import io.nightgrid.agent.sensing.LoginSensor;
import io.nightgrid.agent.sensing.MemorySensor;
import io.nightgrid.agent.sensing.OwnWork;
import io.nightgrid.agent.sensing.ProcessSensor;
import io.nightgrid.agent.sensing.Sensor;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.sensing.TerminalSensor;
import io.nightgrid.agent.sensing.Terminals;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Chooses the sensors that a configuration asks for. */
final class Senses {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private Senses() {}

  static Sensors of(AgentConfig config, OwnWork ownWork) {
    var sensors = new ArrayList<Sensor>(List.of(new DiskSensor(config.scratchDir(), ownWork)));
    long offered = config.host().memoryBytes();
    if (config.role() == Role.DEDICATED) {
      sensors.add(new MemorySensor(() -> offered, offered));
      return new Sensors(sensors, PATIENCE);
    }

    AgentConfig.Sensing sensing = config.sensing();
    var terminals = new Terminals(sensing.terminals());
    var processes = new ProcessSensor(sensing.processes(), terminals, ownWork);
    LongSupplier available =
        sensing.processes() == ProcessScope.ALL
            ? Machine::availableMemoryBytes
            : () -> offered - processes.residentBytes();
    sensors.addAll(
        List.of(
            new TerminalSensor(terminals, ownWork),
            processes,
            new MemorySensor(available, offered)));
    if (!sensing.inputDevices().isEmpty()) {
      sensors.add(new InputDeviceSensor(sensing.inputDevices(), Path.of("/sys")));
    }
    if (!sensing.displays().isEmpty()) {
      sensors.add(new DisplaySensor(sensing.displays(), ownWork));
    }
    if (sensing.systemBus() != null) {
      sensors.add(new LoginSensor(new Logind(sensing.systemBus())));
    }
    return new Sensors(sensors, PATIENCE);
  }
}
