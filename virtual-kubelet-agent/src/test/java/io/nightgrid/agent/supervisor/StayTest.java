package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.fixtures.Orders;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.supervisor.Stay.Demand;
import io.nightgrid.agent.supervisor.Stay.Signal;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pod starts at minute 0, is to stop at 590, and must be gone by 600. A slot is 5 minutes. */
class StayTest {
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
  void closeEditedAtMinuteOneOnlyEverMovesTheDepartureEarlier(int closes, int now, Signal signal) {
    Stay stay = stay().under(policy(closes), at(1)).under(policy(closes), at(now));
    assertThat(stay.due(at(now)).signal()).isEqualTo(signal);
  }

  @ParameterizedTest
  @CsvSource({"10, 3, 12, STOP", "10, 3, 13, KILL", "10, 0, 10, KILL", "595, 30, 600, KILL"})
  void deletionEndsWithItsGraceOrTheWindow(int deleted, int grace, int now, Signal signal) {
    Duration period = Duration.ofMinutes(grace);
    Stay stay = stay().deleted(period, at(deleted)).deleted(period, at(now));
    assertThat(stay.due(at(now)).signal()).isEqualTo(signal);
  }

  @Test
  void orderWithoutADepartureLeavesInTheWindowsLastSlot() {
    Stay stay = Stay.of(new Orders("p", at(0)).order(), at(0));
    assertThat(stay.due(at(9000))).isEqualTo(Demand.NONE);
    assertThat(stay.under(policy(600), at(0)).departure())
        .isEqualTo(new StopDeadlines(at(595), at(600)));
  }

  @Test
  void anyInputSinceTheStartKillsEvenWithThePolicyGone() {
    Demand demand =
        stay()
            .under(Optional.empty(), at(1))
            .objection(List.of(new Observation.Input(at(1))), at(3));
    assertThat(demand.signal()).isEqualTo(Signal.KILL);
    assertThat(demand.cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
  }

  @Test
  void otherCriteriaHoldAllThroughTheRun() {
    Demand demand = stay().objection(List.of(new Observation.Processes(Set.of("CATIA"), 0)), at(3));
    assertThat(demand.signal()).isEqualTo(Signal.KILL);
    assertThat(demand.cause().reason()).isEqualTo(EvictionReason.OWNER_RETURNED);
  }

  private static Stay stay() {
    Orders orders =
        new Orders("p", at(0)).with(o -> o.departure = new StopDeadlines(at(590), at(600)));
    return Stay.of(orders.order(), at(0)).under(policy(600), at(0));
  }

  private static Optional<DesktopPolicy> policy(int closes) {
    return Optional.of(
        new DesktopPolicy("studio", CRITERIA, List.of(new WindowSpan(at(0), at(closes)))));
  }

  private static Instant at(int minute) {
    return Instant.parse("2026-03-02T20:00:00Z").plusSeconds(60L * minute);
  }
}
