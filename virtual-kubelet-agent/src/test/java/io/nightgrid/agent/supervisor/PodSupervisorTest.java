package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.owner.OwnerPreferencesFile;
import io.nightgrid.agent.supervisor.ReportedPodState.Ended;
import io.nightgrid.protocol.report.EvictionReason;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PodSupervisorTest extends AbstractSupervisorTest {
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
}
