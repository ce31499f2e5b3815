package io.nightgrid.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SiteSimulationTest {
  @Test
  void nightOfManyMoreGangsThanWritersKeepsToTheSlotsAndSavesItsWork() {
    var night = new SiteSimulation(369, 1, 1);

    night.run(Duration.ofHours(19));

    assertThat(night.mostWriters()).isEqualTo(ReferenceSite.STORE_WRITERS);
    assertThat(night.harvestPercent()).isBetween(90.0, 100.0);
    assertThat(night.attemptsEndedBy(TerminationReason.OWNER_BUSY)).isPositive();
    assertThat(night.wantedWrites()).isBetween(1L, 2L * 369);
    assertThat(night.finished()).isPositive();
    assertThat(night.suspended()).isZero();
  }
}
