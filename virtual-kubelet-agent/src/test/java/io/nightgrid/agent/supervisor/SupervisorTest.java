package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.fixtures.Orders;
import io.nightgrid.agent.fixtures.Pty;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.fixtures.Workbench;
import io.nightgrid.agent.runtime.HostRuntime;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.sensing.TerminalSensor;
import io.nightgrid.agent.sensing.Terminals;
import io.nightgrid.agent.supervisor.PodState.Ended;
import io.nightgrid.order.Departure;
import io.nightgrid.policy.Criteria;
import io.nightgrid.policy.DesktopPolicy;
import io.nightgrid.policy.Span;
import io.nightgrid.report.Eviction;
import io.nightgrid.wire.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and a real terminal, with no cluster. Only the clock can be moved. */
class SupervisorTest {
  private static final String POLITE =
      "trap 'printf saved > \"$NIGHTGRID_OUTCOME_FILE\"; exit 0' TERM\n";
  private static final String STUBBORN = "trap 'echo yes > \"$OUT/asked\"' TERM\n";
  private static final Duration NIGHT = Duration.ofHours(10);

  @TempDir Path folder;
  private final Instant dusk = Instant.now();
  private final List<HostView> views = new CopyOnWriteArrayList<>();
  private volatile Duration skipped = Duration.ZERO;
  private Workbench bench;
  private Pty terminal;
  private Supervisor supervisor;

  @BeforeEach
  void setUp() throws Exception {
    bench = new Workbench(folder);
    terminal = new Pty(folder, "exec cat");
    terminal.leaveFor(Duration.ofHours(1));
    startAgent();
    supervisor.policy(policy(dusk.minusSeconds(1)));
  }

  @AfterEach
  void tearDown() {
    supervisor.close();
    terminal.close();
  }

  @Test
  void ownersKeyKillsThePodAndTheVerdictComesNoLaterThanItsEnd() throws IOException {
    run(POLITE);
    assertThat(supervisor.view().verdict()).isEqualTo(Verdict.IDLE);

    terminal.type();

    Ended end = ended();
    assertThat(end.cause().reason()).isEqualTo(Eviction.OWNER_RETURNED);
    assertThat(end.outcome()).isNull();
    Waits.until(() -> views, all -> all.stream().anyMatch(view -> view.pods().containsValue(end)));
    assertThat(views)
        .filteredOn(view -> view.pods().containsValue(end))
        .allMatch(view -> view.verdict().equals(Verdict.OWNER_ACTIVE));
  }

  @Test
  void podIsAskedToStopAtItsTimeAndItsOutcomeIsKept() throws IOException {
    run(POLITE);
    skipped = NIGHT.minusMinutes(9);

    Ended end = ended();
    assertThat(end.cause().reason()).isEqualTo(Eviction.WINDOW_CLOSED);
    assertThat(end.exitCode()).isZero();
    assertThat(end.outcome()).isEqualTo("saved");
  }

  @Test
  void podHasOneSlotToLeaveWhenThePolicyVanishes() throws IOException {
    run(STUBBORN);
    supervisor.policy(null);
    assertThat(bench.note("asked")).isEqualTo("yes");
    assertThat(bench.alive("rank")).isTrue();

    skipped = Orders.SLOT;

    assertThat(ended().exitCode()).isEqualTo(137);
    assertThat(supervisor.view().verdict()).isEqualTo(Verdict.NO_POLICY);
  }

  @Test
  void deletedPodThatLeavesInTimeIsNoEviction() throws IOException {
    BoundPod pod = run(POLITE);
    supervisor.assign(
        List.of(new BoundPod("uid-1", "crash", "p", pod.order(), true, Duration.ofMinutes(5))));

    assertThat(ended()).extracting(Ended::cause, Ended::outcome).containsExactly(null, "saved");
  }

  @Test
  void forceDeletedPodIsKilledAndItsOrderIsSpent() throws IOException {
    BoundPod pod = run(STUBBORN);
    supervisor.assign(List.of(new BoundPod("uid-2", "crash", "p", pod.order(), false, null)));

    assertThat(ended("uid-2").cause().message()).contains("run before");
    Waits.until(() -> bench.scratch.toFile().list().length, left -> left == 0);
    assertThat(bench.alive("rank")).isFalse();
  }

  @Test
  void podThatOvertakesItsPolicyStillRuns() throws IOException {
    supervisor.policy(policy(dusk.plusSeconds(3600)));
    bench.script("exit 0");
    var witness = new BoundPod("uid-0", "crash", "other", null, false, null);
    supervisor.assign(List.of(pod(), witness));
    Waits.until(() -> supervisor.view().pods(), pods -> pods.containsKey("uid-0"));

    supervisor.policy(policy(dusk.minusSeconds(1)));

    assertThat(ended("uid-1")).extracting(Ended::exitCode, Ended::cause).containsExactly(0, null);
  }

  @Test
  void stoppedAgentClearsItsPodAndTheNextOneStillHasThePolicy() throws Exception {
    run(STUBBORN);
    supervisor.close();
    assertThat(ended().cause().reason()).isEqualTo(Eviction.AGENT_RESTARTED);

    startAgent();

    assertThat(supervisor.view().verdict()).isEqualTo(Verdict.IDLE);
  }

  @Test
  void policyFromANewerReleaseMeansClosed() {
    Waits.until(() -> supervisor.view().verdict(), Verdict::isIdle);
    supervisor.policy("{\"version\": 99}");
    Waits.until(() -> supervisor.view().verdict(), Verdict.NO_POLICY::equals);
    assertThat(new PolicyStore(folder.resolve("policy.json")).current()).isEmpty();
  }

  private void startAgent() throws Exception {
    HostRuntime runtime = bench.runtime(false);
    var sensor = new TerminalSensor(new Terminals(List.of(terminal.device())), runtime);
    var started =
        new Supervisor(
            new Admission(
                "ws-1",
                "start-2",
                Role.DESKTOP,
                4,
                bench.agentUser,
                List.of(Orders.KEYS.getPublic())),
            new Sensors(List.of(sensor), Duration.ofMinutes(1)),
            new PolicyStore(folder.resolve("policy.json")),
            runtime,
            () -> dusk.plus(skipped));
    started.start(() -> views.add(started.view()));
    supervisor = started;
  }

  private String policy(Instant opens) {
    var criteria = new Criteria(0, List.of(), Duration.ofMinutes(30), 0, 0);
    return Json.write(
        new DesktopPolicy("studio", criteria, List.of(new Span(opens, dusk.plus(NIGHT)))));
  }

  private BoundPod pod() {
    var orders = new Orders("p", dusk);
    orders.user = bench.jobUser;
    orders.departure = new Departure(dusk.plus(NIGHT.minusMinutes(10)), dusk.plus(NIGHT));
    return new BoundPod("uid-1", "crash", "p", orders.signed(), false, null);
  }

  private BoundPod run(String onTerm) throws IOException {
    bench.script(onTerm + Workbench.DAEMONISE + Workbench.IDLE);
    BoundPod pod = pod();
    supervisor.assign(List.of(pod));
    Waits.until(
        () -> supervisor.view().pods(), pods -> pods.get("uid-1") instanceof PodState.Running);
    assertThat(bench.alive("launcher") && bench.alive("rank")).isTrue();
    return pod;
  }

  /** Waits for the pod's end, which must come only once the host is clean. */
  private Ended ended() {
    Ended end = ended("uid-1");
    assertThat(bench.alive("launcher") || bench.alive("rank")).isFalse();
    assertThat(bench.scratch).isEmptyDirectory();
    return end;
  }

  private Ended ended(String uid) {
    return (Ended)
        Waits.until(() -> supervisor.view().pods(), pods -> pods.get(uid) instanceof Ended)
            .get(uid);
  }
}
