package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.SensorReading.Power;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files stand in for the kernel's power supplies, and for its uptime across a sleep. */
class PowerSensorTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    // supplies, has a battery, runs on it
    "'', false, false",
    "type=USB online=0, false, false",
    "type=Battery scope=Device status=Discharging, false, false",
    "type=Battery present=0; type=Mains online=1, false, false",
    "type=Battery status=Discharging; type=Mains online=1, true, false",
    "type=Battery status=Full; type=Mains online=0, true, true",
    "type=Battery; type=Mains online=0; type=USB online=1, true, false",
    "type=Battery status=Discharging, true, true",
    "type=Battery status=Charging, true, false"
  })
  void onlyTheHostsOwnBatteryCounts(String supplies, boolean hasBattery, boolean onBattery)
      throws IOException {
    for (String supply : supplies.lines().flatMap(Pattern.compile("; ")::splitAsStream).toList()) {
      Path device = Files.createTempDirectory(folder, "supply");
      for (String attribute : supply.split(" ", -1)) {
        String[] parts = attribute.split("=", 2);
        Files.writeString(device.resolve(parts[0]), parts[1] + "\n");
      }
    }
    var sensor = new PowerSensor(folder, Path.of("/proc/uptime"), now -> false);
    sensor.read();
    assertThat(sensor.read()).isEqualTo(new Power(hasBattery, onBattery, Input.NEVER));
  }

  @Test
  void wakingIsInputUnlessTheAgentsAlarmWasDue() throws IOException {
    Path uptime = Files.writeString(folder.resolve("uptime"), "100.00 7.00\n");
    var alarmIsDue = new AtomicBoolean(true);
    var sensor = new PowerSensor(folder.resolve("none"), uptime, now -> alarmIsDue.get());
    sensor.read();

    Files.writeString(uptime, "4000.00 7.00\n");
    assertThat(sensor.read().input()).isEqualTo(Input.NEVER);
    alarmIsDue.set(false);
    assertThat(sensor.read().input()).isEqualTo(Input.NEVER);

    Instant before = Instant.now();
    Files.writeString(uptime, "8000.00 7.00\n");
    Input woken = sensor.read().input();
    assertThat(woken.latest()).isAfterOrEqualTo(before);
    assertThat(sensor.read().input()).isEqualTo(woken);
  }
}
