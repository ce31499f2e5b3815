package io.nightgrid.agent.availability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Disk;
import io.nightgrid.agent.platform.SensorReading.Fault;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.SensorReading.Logins;
import io.nightgrid.agent.platform.SensorReading.Memory;
import io.nightgrid.agent.platform.SensorReading.Power;
import io.nightgrid.agent.platform.SensorReading.Processes;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AvailabilityEvaluatorTest {
  private static final long GI = 1L << 30;
  private static final Instant NOW = Instant.parse("2026-03-02T20:00:00Z");
  private static final LendingCriteria CRITERIA =
      new LendingCriteria(
          18 * GI, List.of("catia*", "CNEXT", "n?.c++"), Duration.ofMinutes(30), 500, 2 * GI);

  private static final Logins NOBODY = new Logins(true, Input.NEVER, false, null);

  static Stream<Arguments> hosts() {
    return Stream.of(
        row("Idle", Input.NEVER),
        row("Idle", new Input(NOW.minusSeconds(1800))),
        row("OwnerActive", new Input(NOW.minusSeconds(1799))),
        row("OwnerActive", Input.NEVER, new Input(NOW.plusSeconds(7))),
        row("ForbiddenProcess", new Processes(Set.of("bash", "CATIA_V5"), 0, Input.NEVER)),
        row("ForbiddenProcess", new Processes(Set.of("cnext"), 0, Input.NEVER)),
        row("ForbiddenProcess", new Processes(Set.of("nx.c++"), 0, Input.NEVER)),
        row("Idle", new Processes(Set.of("mycatia", "cnext2", "nxxc++"), 0, Input.NEVER)),
        row("Idle", new Disk(99 * GI, 18 * GI, 0)),
        row("LowDisk", new Disk(99 * GI, 18 * GI - 1, 0)),
        row("Idle", new Disk(99 * GI, 3 * GI, 15 * GI)),
        row("LowDisk", new Disk(99 * GI, GI - 1, 50 * GI)),
        row("Idle", new Processes(Set.of(), 500, Input.NEVER)),
        row("OwnerBusy", new Processes(Set.of(), 501, Input.NEVER)),
        row("Idle", new Memory(2 * GI, 16 * GI)),
        row("LowMemory", new Memory(2 * GI - 1, 16 * GI)),
        row("Idle", NOBODY, Input.anonymous(NOW.minusSeconds(120))),
        row("OwnerActive", NOBODY, Input.anonymous(NOW.minusSeconds(119))),
        row("OwnerActive", NOBODY, new Input(NOW.minusSeconds(1799))),
        row("OwnerActive", Input.anonymous(NOW.minusSeconds(1799))),
        row("OwnerActive", new Logins(false, new Input(NOW), false, null)),
        row("OwnerActive", new Processes(Set.of(), 0, new Input(NOW))),
        row("OwnerActive", new Power(false, false, Input.anonymous(NOW))),
        row("Idle", new Power(true, false, Input.NEVER)),
        row("OnBattery", new Power(true, true, Input.NEVER)),
        row("SensorFailed", Input.NEVER, new Fault("disk", "it does not answer", false)),
        row(
            "OwnerActive",
            new Fault("disk", "", false),
            new Processes(Set.of("catia"), 0, Input.NEVER),
            new Input(NOW)));
  }

  @ParameterizedTest
  @MethodSource("hosts")
  void desktopIsIdleOnlyIfItMeetsEveryCriterion(String reason, List<SensorReading> readings) {
    assertThat(AvailabilityEvaluator.evaluateDesktop(CRITERIA, readings, NOW).reason().reason())
        .isEqualTo(reason);
  }

  @Test
  void causeThatAllowsACheckpointHidesNoneThatKills() {
    List<SensorReading> mild =
        List.of(
            new Fault("disk", "", false),
            new Power(true, true, Input.NEVER),
            new Disk(GI, 0, 0),
            new Processes(Set.of(), 900, Input.NEVER));
    assertThat(AvailabilityEvaluator.evaluateDesktop(CRITERIA, mild, NOW).urgent()).isFalse();
    assertThat(
            List.<SensorReading>of(
                new Input(NOW),
                new Processes(Set.of("catia"), 0, Input.NEVER),
                new Memory(0, GI),
                new Fault("terminal", "", true)))
        .allMatch(
            urgent -> {
              var readings = Stream.concat(mild.stream(), Stream.of(urgent)).toList();
              return AvailabilityEvaluator.evaluateDesktop(CRITERIA, readings, NOW).urgent();
            });
  }

  @Test
  void messageNamesThePatternAndNotTheProcess() {
    assertThat(
            AvailabilityEvaluator.evaluateDesktop(
                    CRITERIA, List.of(new Processes(Set.of("catia-anna"), 0, Input.NEVER)), NOW)
                .message())
        .contains("catia*")
        .doesNotContain("anna");
  }

  @Test
  void dedicatedHostIsIdleUnlessASensorFails() {
    assertThat(AvailabilityEvaluator.evaluateSensors(List.of(new Disk(GI, 0, 0))))
        .isEqualTo(HostAvailability.IDLE);
    assertThat(
            AvailabilityEvaluator.evaluateSensors(List.of(new Fault("disk", "gone", false)))
                .isIdle())
        .isFalse();
  }

  private static Arguments row(String reason, SensorReading... readings) {
    return arguments(reason, List.of(readings));
  }
}
