package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.supervisor.PodEvictionRules.Action;
import io.nightgrid.agent.supervisor.PodEvictionRules.Signal;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pod starts at minute 0, is to stop at 590, and must be gone by 600. A slot is 5 minutes. */
class PodEvictionRulesTest {
  private static final LendingCriteria CRITERIA =
      new LendingCriteria(0, List.of("catia*"), Duration.ZERO, 0, 0);

  @ParameterizedTest
  @CsvSource({
    // closes, now, signal
    "600, 589, NONE",
    "600, 590, STOP",
    "600, 600, KILL",
    "600, 9000, KILL",
    "300, 289, NONE",
    "300, 290, STOP",
    "300, 300, KILL",
    "900, 590, STOP",
    "900, 600, KILL",
    "2, 1, STOP",
    "2, 5, STOP",
    "2, 6, KILL"
  })
  void closeEditedAtMinuteOneOnlyEverMovesTheDeadlinesEarlier(int closes, int now, Signal signal) {
    PodEvictionRules rules =
        initialRules().withPolicy(policy(closes), at(1)).withPolicy(policy(closes), at(now));
    assertThat(rules.actionForDeadlines(at(now)).signal()).isEqualTo(signal);
  }

  @ParameterizedTest
  @CsvSource({"10, 3, 12, STOP", "10, 3, 13, KILL", "10, 0, 10, KILL", "595, 30, 600, KILL"})
  void deletionEndsWithItsGraceOrTheWindow(int deleted, int grace, int now, Signal signal) {
    Duration period = Duration.ofMinutes(grace);
    PodEvictionRules rules =
        initialRules().withDeletion(period, at(deleted)).withDeletion(period, at(now));
    assertThat(rules.actionForDeadlines(at(now)).signal()).isEqualTo(signal);
  }

  @Test
  void orderWithoutDeadlinesLeavesInTheWindowsLastSlot() {
    PodEvictionRules rules = PodEvictionRules.of(new TestOrderBuilder("p", at(0)).order(), at(0));
    assertThat(rules.actionForDeadlines(at(9000))).isEqualTo(Action.NONE);
    assertThat(rules.withPolicy(policy(600), at(0)).deadlines())
        .isEqualTo(new StopDeadlines(at(595), at(600)));
  }

  @Test
  void anyInputSinceTheStartKillsEvenWithThePolicyGone() {
    PodEvictionRules rules = initialRules().withPolicy(Optional.empty(), at(1));
    assertThat(rules.availability(List.of(new SensorReading.Input(at(1))), at(3)))
        .isEqualTo(HostAvailability.OWNER_ACTIVE);
  }

  @ParameterizedTest
  @CsvSource({"10, 14, STOP", "10, 15, KILL", "598, 599, STOP", "598, 600, KILL"})
  void noticeEndsWithItsFirstGraceOrTheWindowAndStaysTheCause(int given, int now, Signal signal) {
    Action action =
        initialRules()
            .withNotice(HostAvailability.ON_BATTERY, TestOrderBuilder.SLOT, at(given))
            .withNotice(HostAvailability.SLEEPING, TestOrderBuilder.SLOT, at(now))
            .withDeletion(Duration.ofHours(1), at(now))
            .actionForDeadlines(at(now));
    assertThat(action.signal()).isEqualTo(signal);
    assertThat(action.cause().reason()).isEqualTo(EvictionReason.ON_BATTERY);
  }

  private static PodEvictionRules initialRules() {
    TestOrderBuilder orders =
        new TestOrderBuilder("p", at(0))
            .with(o -> o.departure = new StopDeadlines(at(590), at(600)));
    return PodEvictionRules.of(orders.order(), at(0)).withPolicy(policy(600), at(0));
  }

  private static Optional<DesktopPolicy> policy(int closes) {
    return Optional.of(
        new DesktopPolicy("studio", CRITERIA, List.of(new WindowSpan(at(0), at(closes)))));
  }

  private static Instant at(int minute) {
    return Instant.parse("2026-03-02T20:00:00Z").plusSeconds(60L * minute);
  }
}
