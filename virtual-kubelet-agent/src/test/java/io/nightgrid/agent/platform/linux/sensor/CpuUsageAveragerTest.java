package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.platform.linux.os.ProcfsReader.Load;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CpuUsageAveragerTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void shortLivedChildrenCountButALongLivedOnesPastDoesNot() {
    var meter = new CpuUsageAverager(Duration.ofSeconds(10));
    assertThat(meter.sample(Map.of(7L, used(50, 0), 8L, used(900, 0)), 0)).isZero();
    assertThat(meter.sample(Map.of(7L, used(51, 904)), 10 * SECOND)).isEqualTo(500);
    assertThat(meter.sample(Map.of(7L, used(51, 904), 1L, used(0, 99)), 20 * SECOND)).isZero();
  }

  private static Load used(long own, long reaped) {
    return new Load(own * SECOND, reaped * SECOND, 0);
  }
}
