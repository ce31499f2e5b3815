package io.nightgrid.simulation.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void nightOfManyMoreGangsThanWritersKeepsToTheSlotsAndSavesItsWork() {
    var night = new Simulation(369, 1, 1);

    night.run(Duration.ofHours(19));

    assertThat(night.mostWriters()).isEqualTo(Design.STORE_WRITERS);
    assertThat(night.harvestPercent()).isBetween(90.0, 100.0);
    assertThat(night.finished()).isPositive();
    assertThat(night.suspended()).isZero();
  }
}
