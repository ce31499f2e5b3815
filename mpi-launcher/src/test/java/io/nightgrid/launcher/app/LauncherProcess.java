package io.nightgrid.launcher.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** One running {@code nightgrid-launcher}. Under root it runs as nobody. */
final class LauncherProcess {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private final String marker = UUID.randomUUID().toString();
  private final Path pod;
  private final GangOrder gang;
  private final Process process;

  LauncherProcess(
      List<String> prefix, List<String> command, Path pod, GangOrder gang, SignedRunOrder order)
      throws IOException {
    this.pod = pod;
    this.gang = gang;
    Path scratch = TestJob.open(pod.resolve("scratch"));
    var line = new ArrayList<>(prefix);
    if (new UnixSystem().getUid() == 0) {
      line.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    line.addAll(command);
    var builder = new ProcessBuilder(line).directory(scratch.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.ofEntries(
                Map.entry("PATH", System.getenv("PATH")),
                Map.entry("JAVA_HOME", System.getProperty("java.home")),
                // No launcher here lives long enough to repay the optimizing compiler.
                Map.entry("NIGHTGRID_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"),
                Map.entry("LC_ALL", "C.UTF-8"),
                Map.entry("NIGHTGRID_TEST_POD", marker),
                Map.entry(PodContract.ORDER_VARIABLE, order.text()),
                Map.entry(PodContract.SCRATCH_VARIABLE, scratch.toString()),
                // The hosts of a test share one /dev/shm, and often one name.
                Map.entry(PodContract.SHARED_MEMORY_VARIABLE, scratch.toString()),
                Map.entry(PodContract.OUTCOME_VARIABLE, pod.resolve("outcome").toString())));
    process = builder.redirectErrorStream(true).redirectOutput(pod.resolve("log").toFile()).start();
  }

  /** Polls as the operator does, until the leader's answer is as wanted. */
  AttemptProgress awaitProgress(Predicate<AttemptProgress> wanted) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .ignoreExceptionsInstanceOf(IOException.class)
        .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
        .until(this::poll, wanted);
  }

  private AttemptProgress poll() throws Exception {
    var sockets = gang.credential().tls().getSocketFactory();
    try (Socket socket = sockets.createSocket(gang.leader().address(), gang.port())) {
      socket.getOutputStream().write((AttemptProgress.GREETING + "\n").getBytes(UTF_8));
      return AttemptProgress.parse(new String(socket.getInputStream().readAllBytes(), UTF_8));
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void terminate() {
    process.destroy();
  }

  /** Sends a signal, such as STOP, to the launcher and all that it started. */
  void signal(String name) throws Exception {
    var kill = new ProcessBuilder("sh", "-c", "kill -s $0 $@", name);
    processes().forEach(each -> kill.command().add(Long.toString(each.pid())));
    kill.start().waitFor();
  }

  /** Signals the launcher alone, which is quicker. */
  void signalLauncher(String name) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -s $0 $1", name, "" + process.pid()).start().waitFor();
  }

  /** Kills the launcher and all that it started, as an agent does when the owner returns. */
  void kill() {
    killRanks();
    process.destroyForcibly();
  }

  /** Kills all that the launcher started, and spares the launcher. */
  void killRanks() {
    processes().stream()
        .filter(other -> other.pid() != process.pid())
        .forEach(ProcessHandle::destroyForcibly);
  }

  /** Waits for the launcher to end in this way, and checks that it has left nothing running. */
  AttemptOutcome awaitEnd(AttemptOutcome.Kind kind) throws Exception {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as(this::log).isTrue();
    assertThat(pod.resolve("outcome")).as(this::log).exists();
    AttemptOutcome outcome = AttemptOutcome.parse(Files.readString(pod.resolve("outcome")));
    assertThat(outcome.kind()).as(this::log).isEqualTo(kind);
    assertThat(process.exitValue())
        .isEqualTo(
            kind == AttemptOutcome.Kind.FINISHED || kind == AttemptOutcome.Kind.STOPPED ? 0 : 1);
    assertThat(processes()).isEmpty();
    return outcome;
  }

  Path scratch() {
    return pod.resolve("scratch");
  }

  String log() {
    return read(pod.resolve("log"));
  }

  private List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses()
        .filter(other -> read(Path.of("/proc/" + other.pid() + "/environ")).contains(marker))
        .toList();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
