package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class X11DisplaySensorTest {
  @TempDir Path folder;

  @Test
  void keysAndMouseOnARealXServerCountUnlessItIsAJobs() throws Exception {
    String display = ":" + (20_000 + ProcessHandle.current().pid() % 20_000);
    String authority = folder.resolve("cookie").toString();
    SystemCommandRunner.run(
        "xauth", "-f", authority, "add", display, ".", "0123456789abcdef".repeat(2));
    // xrdp names the file relative to the server's folder too.
    Process server =
        new ProcessBuilder("Xvfb", display, "-auth", "cookie", "-nolisten", "tcp", "-noreset")
            .directory(folder.toFile())
            .start();
    List<Path> sockets = List.of(Path.of("/tmp/.X11-unix/X" + display.substring(1)));
    var sensor = new X11DisplaySensor(sockets, FakePodOwnership.NONE);
    try {
      Waits.until(sensor::read, input -> !input.equals(SensorReading.Input.NEVER));
      // Readings that differed with no input would each wake the supervisor.
      Waits.until(
          () -> List.of(sensor.read(), sensor.read()), two -> two.get(0).equals(two.get(1)));
      for (String action : List.of("key a", "mousemove 9 9")) {
        Instant before = Instant.now();
        Waits.until(
            () -> sensor.read().latest(), last -> last.isBefore(Instant.now().minusMillis(300)));

        String script = "DISPLAY=$0 XAUTHORITY=$1 xdotool " + action;
        SystemCommandRunner.run("sh", "-c", script, display, authority);

        assertThat(sensor.read().latest()).isAfter(before.plusMillis(20));
      }
      assertThat(new X11DisplaySensor(sockets, FakePodOwnership.ALL).read())
          .isEqualTo(SensorReading.Input.NEVER);
    } finally {
      server.destroy();
      server.waitFor();
    }
    Waits.until(sensor::read, SensorReading.Input.NEVER::equals);
  }

  /** A second X server stands in for the remote user's own, where the input is given. */
  @Test
  void inputInARealX2GoServerCounts() throws Exception {
    // It wants /tmp/.X11-unix to be root's, and an ordinary user's tests run where root has no id.
    assumeTrue(ProcfsReader.ownUser() == 0, "X2Go's server makes its socket only under root here.");
    long number = 40_000 + ProcessHandle.current().pid() % 10_000 * 2;
    String remote = ":" + number;
    String session = ":" + (number + 1);
    String authority = folder.resolve("cookie").toString();
    SystemCommandRunner.run("xauth", "-f", authority, "add", session, ".", "ab".repeat(16));
    Path program = Files.copy(Path.of("/usr/bin/nxagent"), folder.resolve("x2goagent"));
    Process client = new ProcessBuilder("Xvfb", remote, "-nolisten", "tcp", "-noreset").start();
    Waits.until(() -> Path.of("/tmp/.X11-unix/X" + number), Files::exists);
    var command =
        new ProcessBuilder(
            program.toString(), "-nolisten", "tcp", "-D", "-auth", authority, session);
    command.environment().putAll(Map.of("DISPLAY", remote, "HOME", folder.toString()));
    Process server = command.start();
    List<Path> sockets = List.of(Path.of("/tmp/.X11-unix/X" + (number + 1)));
    var sensor = new X11DisplaySensor(sockets, FakePodOwnership.NONE);
    try {
      Waits.until(sensor::read, input -> !input.equals(SensorReading.Input.NEVER));
      Waits.until(
          () -> sensor.read().latest(), last -> last.isBefore(Instant.now().minusSeconds(1)));
      Instant before = Instant.now().minusMillis(200);

      SystemCommandRunner.run(
          "env", "DISPLAY=" + remote, "xdotool", "mousemove", "500", "400", "key", "a");

      Waits.until(() -> sensor.read().latest(), last -> last.isAfter(before));
    } finally {
      sensor.close();
      for (Process process : List.of(server, client)) {
        process.destroy();
        process.waitFor();
      }
    }
  }
}
