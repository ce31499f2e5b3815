package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.admission.PodAdmissionRules;
import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.config.NodeRole;
import io.nightgrid.agent.fixtures.Pty;
import io.nightgrid.agent.fixtures.RuntimeFixture;
import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.owner.OwnerCommandHandler;
import io.nightgrid.agent.owner.OwnerPreferencesFile;
import io.nightgrid.agent.owner.OwnerSocketServer;
import io.nightgrid.agent.ownercli.Main;
import io.nightgrid.agent.platform.linux.runtime.LinuxPodRuntime;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister;
import io.nightgrid.agent.platform.linux.sensor.TerminalSensor;
import io.nightgrid.agent.supervisor.ReportedPodState.Ended;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.protocol.wire.VersionedJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and a real terminal, with no cluster. Only the clock can be moved. */
class PodSupervisorTest {
  private static final String POLITE =
      "trap 'printf saved > \"$NIGHTGRID_OUTCOME_FILE\"; exit 0' TERM\n";
  private static final String STUBBORN = "trap 'echo yes > \"$OUT/asked\"' TERM\n";
  private static final Duration NIGHT = Duration.ofHours(10);

  @TempDir Path folder;
  private final Instant dusk = Instant.now();
  private final List<SupervisorStatus> statuses = new CopyOnWriteArrayList<>();
  private volatile Duration skipped = Duration.ZERO;
  private final List<Long> jobUsers = new CopyOnWriteArrayList<>();
  private RuntimeFixture fixture;
  private Pty terminal;
  private PodSupervisor supervisor;

  @BeforeEach
  void setUp() throws Exception {
    fixture = new RuntimeFixture(folder);
    terminal = new Pty(folder, "exec cat");
    terminal.leaveFor(Duration.ofHours(1));
    startAgent();
    supervisor.setPolicy(policy(dusk.minusSeconds(1)));
  }

  @AfterEach
  void tearDown() {
    supervisor.close();
    terminal.close();
  }

  @Test
  void ownersKeyKillsThePodAndTheAvailabilityChangesNoLaterThanItsEnd() throws IOException {
    run(POLITE);
    assertThat(supervisor.status().availability()).isEqualTo(HostAvailability.IDLE);

    terminal.type();

    Ended end = ended();
    assertThat(end.cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
    assertThat(end.outcome()).isNull();
    Waits.until(
        () -> statuses, all -> all.stream().anyMatch(status -> status.pods().containsValue(end)));
    assertThat(statuses)
        .filteredOn(status -> status.pods().containsValue(end))
        .allMatch(status -> status.availability().equals(HostAvailability.OWNER_ACTIVE));
  }

  @Test
  void podIsAskedToStopAtItsTimeAndItsOutcomeIsKept() throws IOException {
    run(POLITE);
    skipped = NIGHT.minusMinutes(9);

    Ended end = ended();
    assertThat(end.cause().reason()).isEqualTo(EvictionReason.WINDOW_CLOSED);
    assertThat(end.exitCode()).isZero();
    assertThat(end.outcome()).isEqualTo("saved");
  }

  @Test
  void podHasOneSlotToLeaveWhenThePolicyVanishes() throws IOException {
    run(STUBBORN);
    supervisor.setPolicy(null);
    assertThat(fixture.note("asked")).isEqualTo("yes");
    assertThat(fixture.alive("rank")).isTrue();

    skipped = TestOrderBuilder.SLOT;

    assertThat(ended().exitCode()).isEqualTo(137);
    assertThat(supervisor.status().availability()).isEqualTo(HostAvailability.NO_POLICY);
  }

  @Test
  void deletedPodThatLeavesInTimeIsNoEviction() throws IOException {
    BoundPod pod = run(POLITE);
    supervisor.assign(
        List.of(
            new BoundPod(
                "uid-1", "crash", "p", pod.order(), true, Duration.ofMinutes(5), Map.of())));

    assertThat(ended()).extracting(Ended::cause, Ended::outcome).containsExactly(null, "saved");
  }

  @Test
  void forceDeletedPodIsKilledAndItsOrderCannotRunAgain() throws IOException {
    BoundPod pod = run(STUBBORN);
    supervisor.assign(
        List.of(new BoundPod("uid-2", "crash", "p", pod.order(), false, null, Map.of())));

    assertThat(ended("uid-2").cause().message()).contains("run before");
    Waits.until(() -> fixture.scratch.toFile().list().length, left -> left == 0);
    assertThat(fixture.alive("rank")).isFalse();
  }

  @Test
  void podThatOvertakesItsPolicyStillRuns() throws IOException {
    supervisor.setPolicy(policy(dusk.plusSeconds(3600)));
    fixture.script("exit 0");
    var witness = new BoundPod("uid-0", "crash", "other", null, false, null, Map.of());
    supervisor.assign(List.of(pod(), witness));
    Waits.until(() -> supervisor.status().pods(), pods -> pods.containsKey("uid-0"));

    supervisor.setPolicy(policy(dusk.minusSeconds(1)));

    assertThat(ended("uid-1")).extracting(Ended::exitCode, Ended::cause).containsExactly(0, null);
  }

  @Test
  void stoppedAgentClearsItsPodAndTheNextOneStillHasThePolicy() throws Exception {
    run(STUBBORN);
    supervisor.close();
    assertThat(ended().cause().reason()).isEqualTo(EvictionReason.AGENT_RESTARTED);

    startAgent();

    assertThat(supervisor.status().availability()).isEqualTo(HostAvailability.IDLE);
  }

  @Test
  void policyFromANewerReleaseMeansClosed() {
    Waits.until(() -> supervisor.status().availability(), HostAvailability::isIdle);
    supervisor.setPolicy("{\"version\": 99}");
    Waits.until(() -> supervisor.status().availability(), HostAvailability.NO_POLICY::equals);
    assertThat(new DesktopPolicyFile(folder.resolve("policy.json")).current()).isEmpty();
  }

  @Test
  void sleepPastTheCloseKillsEvenALauncherThatHangsOnItsStore() throws IOException {
    run("mkfifo store; trap 'cat store' TERM\n");
    skipped = NIGHT.plusMinutes(1);
    assertThat(ended().cause().reason()).isEqualTo(EvictionReason.WINDOW_CLOSED);
  }

  @Test
  void clockThatIsSetBackGivesAPodNoMoreTime() {
    var clock = new ForwardOnlyClock(dusk, 0);
    assertThat(clock.read(dusk.minusSeconds(3600), 5)).isEqualTo(dusk.plusNanos(5));
    assertThat(clock.read(dusk.plusSeconds(3600), 6)).isEqualTo(dusk.plusSeconds(3600));
  }

  @Test
  void agentThatShutsDownAsksForACheckpoint() throws IOException {
    run(POLITE);
    supervisor.stopPods(Duration.ofMinutes(1));
    assertThat(ended().outcome()).isEqualTo("saved");
  }

  @Test
  void drainLetsThePodFinishAndThenSaysSo() throws IOException {
    run(POLITE);
    try (var drain = new UpgradeDrainWatcher(folder, supervisor)) {
      Files.createFile(folder.resolve("drain"));
      drain.start();
      Waits.until(() -> supervisor.status().availability(), HostAvailability.DRAINING::equals);
      assertThat(fixture.alive("rank")).isTrue();
      assertThat(folder.resolve("drained")).doesNotExist();
      supervisor.assign(List.of());
      Waits.until(() -> folder.resolve("drained"), Files::exists);
      assertThat(fixture.alive("rank")).isFalse();
    }
  }

  @Test
  void freeByHasThePodSaveItsWorkBeforeTheOwnerComes() throws IOException {
    try (var socket = ownerSocket()) {
      socket.start();
      var early = dusk.plus(Duration.ofHours(5)).atZone(ZoneId.systemDefault());
      assertThat(owner("free-by", "%tR".formatted(early)))
          .contains("Open until %tF %<tR".formatted(early));
    }
    run(POLITE);
    skipped = Duration.ofHours(5).minusMinutes(9);
    assertThat(ended().outcome()).isEqualTo("saved");
  }

  @Test
  void pauseOutlastsARestartAndOnlyAJobsUserMayNotEndIt() throws IOException {
    try (var socket = ownerSocket()) {
      socket.start();
      run(STUBBORN);
      jobUsers.add(fixture.agentUser + 1);
      assertThat(owner("status")).contains("One is here");
      assertThat(owner("pause", "7")).contains("Say how long");
      assertThat(owner("pause", "53w")).contains("up to 365d");
      assertThat(owner("free-by", "24:00")).contains("00:00 to 23:59");

      assertThat(owner("Pause", "7D")).contains("Paused until");
      assertThat(ended().cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
      assertThat(new OwnerPreferencesFile(folder.resolve("wishes")).current().isPaused(dusk))
          .isTrue();

      jobUsers.add(fixture.agentUser);
      assertThat(owner("resume")).contains("jobs may change nothing");
      jobUsers.clear();
      owner("resume");
      Waits.until(() -> supervisor.status().availability(), HostAvailability::isIdle);
    }
    assertThat(owner("status")).contains("does not answer");
  }

  private OwnerSocketServer ownerSocket() throws IOException {
    var store = new OwnerPreferencesFile(folder.resolve("wishes"));
    return new OwnerSocketServer(
        folder.resolve("owner"),
        new OwnerCommandHandler(store, supervisor, List.of(), () -> jobUsers, () -> {}));
  }

  private String owner(String... words) {
    var args = new ArrayList<>(List.of("--socket", folder.resolve("owner").toString()));
    args.addAll(List.of(words));
    var shown = new ByteArrayOutputStream();
    Main.run(args, new PrintStream(shown), new PrintStream(shown));
    return shown.toString();
  }

  private void startAgent() throws Exception {
    LinuxPodRuntime runtime = fixture.runtime(false);
    var sensor = new TerminalSensor(new TerminalLister(List.of(terminal.device())), runtime);
    var started =
        new PodSupervisor(
            new PodAdmissionRules(
                "ws-1",
                "start-2",
                NodeRole.DESKTOP,
                4,
                fixture.agentUser,
                now -> List.of(TestOrderBuilder.KEYS.getPublic())),
            new SensorPoller(List.of(sensor), Duration.ofMinutes(1)),
            new DesktopPolicyFile(folder.resolve("policy.json")),
            runtime,
            () -> dusk.plus(skipped));
    started.start(() -> statuses.add(started.status()));
    supervisor = started;
  }

  private String policy(Instant opens) {
    var criteria = new LendingCriteria(0, List.of(), Duration.ofMinutes(30), 0, 0);
    return VersionedJson.write(
        new DesktopPolicy("studio", criteria, List.of(new WindowSpan(opens, dusk.plus(NIGHT)))));
  }

  private BoundPod pod() {
    var orders = new TestOrderBuilder("p", dusk);
    orders.user = fixture.jobUser;
    orders.departure = new StopDeadlines(dusk.plus(NIGHT.minusMinutes(10)), dusk.plus(NIGHT));
    return new BoundPod("uid-1", "crash", "p", orders.signed(), false, null, Map.of());
  }

  private BoundPod run(String onTerm) throws IOException {
    fixture.script(onTerm + RuntimeFixture.DAEMONISE + RuntimeFixture.IDLE);
    BoundPod pod = pod();
    supervisor.assign(List.of(pod));
    Waits.until(
        () -> supervisor.status().pods(),
        pods -> pods.get("uid-1") instanceof ReportedPodState.Running);
    assertThat(fixture.alive("launcher") && fixture.alive("rank")).isTrue();
    return pod;
  }

  /** Waits for the pod's end, which must come only once the host is clean. */
  private Ended ended() {
    Ended end = ended("uid-1");
    assertThat(fixture.alive("launcher") || fixture.alive("rank")).isFalse();
    assertThat(fixture.scratch).isEmptyDirectory();
    return end;
  }

  private Ended ended(String uid) {
    return (Ended)
        Waits.until(() -> supervisor.status().pods(), pods -> pods.get(uid) instanceof Ended)
            .get(uid);
  }
}
