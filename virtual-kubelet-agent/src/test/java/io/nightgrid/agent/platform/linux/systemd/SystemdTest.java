package io.nightgrid.agent.platform.linux.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.PowerPlan;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading.Logins;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.sensor.LogindSensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** systemd's real tools and a real bus, with stand-ins for logind and the service manager. */
class SystemdTest {
  private static final String MANAGER =
      """
      import socket, struct
      inbox = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
      inbox.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
      inbox.bind("notify")
      while True:
          text, extras, _, _ = inbox.recvmsg(99, socket.CMSG_SPACE(12))
          sender = struct.unpack("iII", extras[0][2])[0]
          for line in text.decode().splitlines():
              print(line, "from", sender, file=open("told", "a"), flush=True)
      """;

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();
  private Process service;

  @AfterEach
  void tearDown() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void loginsWaylandActivityAndShutdownAreSeen() throws IOException {
    var sensor = new LogindSensor(logind());
    var signalled = new AtomicBoolean();
    sensor.prepare(SensingPace.RUNNING, () -> signalled.set(true));
    assertThat(((Logins) sensor.read()).nobody()).isTrue();

    change("{\"Class\": \"user\"}");
    Logins idle = Waits.until(() -> (Logins) sensor.read(), logins -> !logins.nobody());
    assertThat(idle.input().latest()).isEqualTo(Instant.EPOCH.plusNanos(2000));

    change("{\"IdleHint\": false, \"PreparingForShutdown\": true}");
    Waits.until(
        () -> (Logins) sensor.read(),
        logins -> logins.shuttingDown() && logins.input().latest().isAfter(Instant.now()));
    Waits.until(signalled::get, heard -> heard);
    sensor.close();
  }

  @Test
  void comingSleepIsSignalledByDayAndKeepsItsTimeUntilTheWake() throws IOException {
    var sensor = new LogindSensor(logind());
    var signalled = new AtomicBoolean();
    sensor.prepare(SensingPace.CLOSED, () -> signalled.set(true));
    assertThat(((Logins) sensor.read()).sleepRequestedAt()).isNull();

    change("{\"PreparingForSleep\": true}");
    Logins first =
        Waits.until(() -> (Logins) sensor.read(), logins -> logins.sleepRequestedAt() != null);
    assertThat(sensor.read()).isEqualTo(first);

    change("{\"PreparingForSleep\": false}");
    Waits.until(() -> (Logins) sensor.read(), logins -> logins.sleepRequestedAt() == null);
    Waits.until(signalled::get, heard -> heard);
    sensor.close();
  }

  @Test
  void locksFollowThePlanAndTheAlarmIsSetBeforeASleepGoesOn() throws IOException {
    var commands = new CopyOnWriteArrayList<String>();
    var alarm = new WakeAlarm(argv -> commands.add(argv[0] + " with " + locks()));
    try (var power = new PowerController(logind(), alarm)) {
      power.setPlan(new PowerPlan(true, true, true, null));
      power.start();
      Waits.until(this::locks, "locks shutdown:delay sleep:block sleep:delay"::equals);

      power.setPlan(new PowerPlan(false, false, false, Instant.now().plusSeconds(1800)));

      Waits.until(this::locks, "locks"::equals);
      assertThat(commands.get(1)).startsWith("systemd-run").contains("sleep:delay");
    }
    assertThat(commands).hasSize(3).last().asString().startsWith("systemctl");
  }

  @Test
  void watchdogIsNotifiedOnlyWhileTheRoundsGoOn() throws IOException {
    start("/usr/bin/python3", "-c", MANAGER);
    Path socket = Waits.until(() -> folder.resolve("notify"), Files::exists);
    var rounds = new AtomicLong();
    var environment = Map.of("NOTIFY_SOCKET", socket.toString(), "WATCHDOG_USEC", "60000");
    try (var watchdog = new SystemdWatchdog(environment)) {
      watchdog.start(rounds::get);
      await()
          .atMost(Duration.ofMinutes(1))
          .during(Duration.ofMillis(400))
          .until(() -> notifications() == 1);
      rounds.incrementAndGet();
      Waits.until(this::notifications, count -> count == 2);
    }
    assertThat(folder.resolve("told")).content().contains("READY=1");
  }

  @Test
  void systemdHearsFromTheAgentsOwnProcess() throws IOException {
    assumeTrue(ProcfsReader.ownUser() == 0, "Only root may send under another process's id.");
    start("/usr/bin/python3", "-c", MANAGER);
    Path socket = Waits.until(() -> folder.resolve("notify"), Files::exists);
    try (var watchdog = new SystemdWatchdog(Map.of("NOTIFY_SOCKET", socket.toString()))) {
      watchdog.start(() -> 0);
    }
    String ready = "READY=1 from " + ProcessHandle.current().pid() + "\n";
    Waits.until(() -> Waits.line(folder.resolve("told")) + "\n", told -> told.contains(ready));
  }

  private String locks() {
    return Waits.line(folder.resolve("locks"));
  }

  private long notifications() throws IOException {
    return Files.readAllLines(folder.resolve("told")).stream()
        .filter(line -> line.startsWith("WATCHDOG=1 "))
        .count();
  }

  private LogindClient logind() throws IOException {
    Path bus = folder.resolve("bus");
    start("dbus-daemon", "--session", "--nofork", "--address=unix:path=" + bus);
    Waits.until(() -> bus, Files::exists);
    String script = Path.of("src/test/resources/logind.py").toAbsolutePath().toString();
    service = start("/usr/bin/python3", script, bus.toString(), "locks");
    Waits.line(folder.resolve("locks"));
    return new LogindClient(bus);
  }

  private void change(String json) throws IOException {
    service.getOutputStream().write(json.getBytes(UTF_8));
    service.getOutputStream().flush();
  }

  private Process start(String... command) throws IOException {
    Process process = new ProcessBuilder(command).directory(folder.toFile()).start();
    started.add(process);
    return process;
  }
}
