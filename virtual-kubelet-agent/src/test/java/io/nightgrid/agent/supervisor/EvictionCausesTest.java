package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.PowerPlan;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Disk;
import io.nightgrid.agent.platform.SensorReading.Fault;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.SensorReading.Logins;
import io.nightgrid.agent.platform.SensorReading.Memory;
import io.nightgrid.agent.platform.SensorReading.Power;
import io.nightgrid.agent.platform.SensorReading.Processes;
import io.nightgrid.agent.supervisor.ReportedPodState.Ended;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.protocol.report.EvictionReason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EvictionCausesTest extends AbstractSupervisorTest {
  private static final Processes BUSY = new Processes(Set.of(), 900, Input.NEVER);

  static Stream<Arguments> causes() {
    return Stream.of(
        arguments(new Processes(Set.of("CATIA"), 0, Input.NEVER), "ForbiddenProcess", null),
        arguments(new Memory(0, 1L << 40), "LowMemory", null),
        arguments(new Fault("display", "it hangs", true), "SensorFailed", null),
        arguments(new Fault("disk", "it hangs", false), "SensorFailed", "saved"),
        arguments(BUSY, "OwnerBusy", "saved"),
        arguments(new Disk(1L << 40, 0, 0), "LowDisk", "saved"),
        arguments(new Power(true, true, Input.NEVER), "OnBattery", "saved"),
        arguments(new Logins(true, Input.NEVER, false, Instant.now()), "HostSleeping", "saved"));
  }

  @ParameterizedTest
  @MethodSource("causes")
  void eachCauseHasItsReasonAndOnlyAnUrgentOneDeniesACheckpoint(
      SensorReading reading, String reason, @Nullable String outcome) throws IOException {
    run(POLITE);
    sensed = reading;

    Ended end = ended();
    assertThat(end.cause().reason().reason()).isEqualTo(reason);
    assertThat(end.outcome()).isEqualTo(outcome);
    assertThat(supervisor.status().availability().evictionReason().reason()).isEqualTo(reason);
  }

  @Test
  void podThatWasAskedToLeaveIsKilledAfterItsSlotThoughTheCauseHasPassed() throws IOException {
    run(STUBBORN);
    sensed = BUSY;
    fixture.note("asked");
    sensed = Input.NEVER;
    Waits.until(() -> supervisor.status().availability(), HostAvailability::isIdle);
    assertThat(fixture.alive("rank")).isTrue();

    skipped = TestOrderBuilder.SLOT;

    assertThat(ended().cause().reason()).isEqualTo(EvictionReason.OWNER_BUSY);
  }

  @Test
  void ownersKeyKillsAPodThatIsStillSaving() throws IOException {
    run(STUBBORN);
    sensed = BUSY;
    fixture.note("asked");

    terminal.type();

    assertThat(ended().cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
  }

  @Test
  void sleepIsDelayedUntilThePodHasGoneButNotPastLogindsMinute() throws IOException {
    run(STUBBORN);
    sensed = new Logins(true, Input.NEVER, false, dusk);
    fixture.note("asked");
    assertThat(supervisor.status().power().delaySleep()).isTrue();

    skipped = Duration.ofSeconds(55);

    assertThat(ended().cause().reason()).isEqualTo(EvictionReason.HOST_SLEEPING);
    assertThat(supervisor.status().power()).isEqualTo(PowerPlan.NONE);
  }

  @Test
  void podThatCannotBeKilledEndsForItsTrueReasonAndItsHostIsSetAside() throws IOException {
    try (var socket = ownerSocket()) {
      socket.start();
      run(STUBBORN);
      jobUsers.add(fixture.agentUser + 1);
      unkillable = true;

      terminal.type();

      assertThat(ended("uid-1").cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
      assertThat(supervisor.status().availability().reason())
          .isEqualTo(AvailabilityReason.SET_ASIDE);
      assertThat(supervisor.status().power()).isEqualTo(PowerPlan.NONE);
      assertThat(owner("status")).contains("can't be cleared away").doesNotContain("Any key");
    } finally {
      unkillable = false;
    }
    Waits.until(() -> supervisor.status().availability(), HostAvailability.OWNER_ACTIVE::equals);
    assertThat(fixture.scratch).isEmptyDirectory();
  }
}
