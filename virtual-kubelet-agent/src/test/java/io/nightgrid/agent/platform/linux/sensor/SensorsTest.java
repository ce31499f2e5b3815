package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.fixtures.Pty;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.supervisor.SensorPoller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorsTest {
  @TempDir Path folder;

  @Test
  void inputCountsUntilTheKernelWouldShowTheNextKey() throws Exception {
    try (var pty = new Pty(folder, "exec cat")) {
      var sensor =
          new TerminalSensor(new TerminalLister(List.of(pty.device())), FakePodOwnership.NONE);
      pty.leaveFor(Duration.ofHours(1));
      assertThat(sensor.read().latest()).isBefore(Instant.now().minusSeconds(3590));

      Instant typed = Instant.now();
      pty.type();

      Instant latest =
          Waits.until(() -> sensor.read().latest(), time -> time.isAfter(typed.minusSeconds(9)));
      assertThat(latest.getEpochSecond() % 8).isZero();
      assertThat(latest).isBetween(typed.minusMillis(50), Instant.now().plusSeconds(8));
    }
  }

  @Test
  void terminalOpenedByAJobIsNoInputUntilSomebodyTypesInIt() throws Exception {
    try (var pty = new Pty(folder, "exec cat")) {
      pty.leaveFor(Duration.ofMinutes(1));
      var sensor =
          new TerminalSensor(new TerminalLister(List.of(pty.device())), FakePodOwnership.SAME_USER);
      assertThat(List.of(sensor.read(), sensor.read())).containsOnly(SensorReading.Input.NEVER);

      pty.type();

      Waits.until(sensor::read, input -> !input.equals(SensorReading.Input.NEVER));
    }
  }

  @Test
  void terminalThatAProgramOfRootOpensIsNoInputUntilSomebodyTypesInIt() throws Exception {
    assumeTrue(ProcfsReader.ownUser() == 0, "Only root can open a terminal of root's.");
    Path link = folder.resolve("tty1");
    var sensor = new TerminalSensor(new TerminalLister(List.of(link)), FakePodOwnership.NONE);
    sensor.read();
    try (var pty = new Pty(folder, "exec cat")) {
      pty.leaveFor(Duration.ofMinutes(1));
      Files.createSymbolicLink(link, pty.device());
      assertThat(sensor.read()).isEqualTo(SensorReading.Input.NEVER);

      pty.type();

      Waits.until(sensor::read, input -> !input.equals(SensorReading.Input.NEVER));
    }
  }

  @Test
  void whatAJobTypesIntoItsOwnTerminalIsNoInput() throws Exception {
    try (var pty = new Pty(folder, "read -r line; echo yes > typed; exec cat")) {
      pty.leaveFor(Duration.ofMinutes(1));
      var sensor =
          new TerminalSensor(new TerminalLister(List.of(pty.device())), FakePodOwnership.ALL);
      sensor.read();

      pty.type();
      Waits.line(folder.resolve("typed"));

      assertThat(sensor.read()).isEqualTo(SensorReading.Input.NEVER);
    }
  }

  @Test
  void ownersCpuUseIsSeenAndAPodsIsNot() throws IOException {
    try (var busy = new Pty(folder, "while :; do :; done")) {
      var terminals = new TerminalLister(List.of(busy.device()));
      var owners = new ProcessSensor(ProcessScope.TERMINALS, terminals, FakePodOwnership.NONE);
      var pods = new ProcessSensor(ProcessScope.TERMINALS, terminals, FakePodOwnership.ALL);
      pods.read();

      Waits.until(() -> owners.read().milliCpu(), used -> used >= 5);

      assertThat(pods.read().milliCpu()).isZero();
      assertThat(owners.residentBytes()).isPositive();
    }
  }

  @Test
  void noTerminalMeansNobodyIsLoggedIn() throws IOException {
    var terminals = new TerminalLister(List.of(folder.resolve("tty*")));
    assertThat(new TerminalSensor(terminals, FakePodOwnership.NONE).read())
        .isEqualTo(SensorReading.Input.NEVER);
  }

  @Test
  void processesAreSeenByTheirWholeNameOnTheWatchedTerminalsOnly() throws IOException {
    String name = "catia (with a long name)";
    Files.writeString(folder.resolve(name), "#!/bin/sh\nread -r line\n")
        .toFile()
        .setExecutable(true);
    try (var watched = new Pty(folder, "exec './" + name + "'")) {
      var terminals = new TerminalLister(List.of(watched.device()));
      var sensor = new ProcessSensor(ProcessScope.TERMINALS, terminals, FakePodOwnership.NONE);

      assertThat(Waits.until(() -> sensor.read().names(), names -> names.contains(name)))
          .doesNotContain("java");
      assertThat(
              new ProcessSensor(ProcessScope.ALL, terminals, FakePodOwnership.NONE).read().names())
          .contains("java", name);
      assertThat(
              new ProcessSensor(ProcessScope.ALL, terminals, FakePodOwnership.ALL).read().names())
          .isEmpty();
    }
  }

  @Test
  void podsOwnScratchIsCountedWithoutFollowingLinks() throws IOException {
    Path pod = Files.createDirectory(folder.resolve("pod"));
    Files.write(pod.resolve("dump"), new byte[100_000]);
    Files.createSymbolicLink(
        pod.resolve("link"), Files.write(folder.resolve("big"), new byte[900_000]));
    var work = new FakePodOwnership(false, false, List.of(pod, folder.resolve("wiped meanwhile")));

    assertThat(new DiskSensor(folder, work).read().podBytes()).isBetween(100_000L, 101_000L);
  }

  @Test
  void failingSensorIsAFault() throws InterruptedException {
    var sensor = new DiskSensor(folder.resolve("missing"), FakePodOwnership.NONE);
    try (var sensors = new SensorPoller(List.of(sensor), Duration.ofMinutes(1))) {
      sensors.start(() -> {});
      assertThat(((SensorReading.Fault) sensors.readings().get(0)).cause()).contains("missing");
    }
  }

  @Test
  void hangingSensorIsAFaultUntilItAnswersAgain() throws InterruptedException {
    var answers = new Semaphore(1);
    var sensor =
        new HostSensor("slow", 10, 10, 10) {

          @Override
          public SensorReading read() {
            answers.acquireUninterruptibly();
            return SensorReading.Input.NEVER;
          }
        };
    try (var sensors = new SensorPoller(List.of(sensor), Duration.ofMillis(200))) {
      sensors.start(() -> {});
      Waits.until(
          sensors::readings,
          List.of(new SensorReading.Fault("slow", "it does not answer", true))::equals);
      answers.release(100_000);
      Waits.until(sensors::readings, List.of(SensorReading.Input.NEVER)::equals);
    }
  }
}
