package io.nightgrid.agent.availability;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvictionBackoffTest {
  private final EvictionBackoff backoff = new EvictionBackoff();

  @Test
  void waitDoublesWithEachRepeatAndIsForgottenAfterSixQuietHours() {
    var minutes = IntStream.of(0, 100, 200, 300, 400, 500, 600, 960);
    assertThat(minutes.mapToObj(minute -> waitAfter(EvictionReason.OWNER_BUSY, minute)).toList())
        .containsExactly(0, 5, 10, 20, 40, 80, 80, 0);
  }

  @Test
  void otherCausesAndTheOwnersReturnAreNoRepeats() {
    assertThat(waitAfter(EvictionReason.OWNER_BUSY, 0)).isZero();
    assertThat(waitAfter(EvictionReason.LOW_DISK, 1)).isZero();
    assertThat(waitAfter(EvictionReason.OWNER_RETURNED, 2)).isZero();
    assertThat(waitAfter(EvictionReason.OWNER_RETURNED, 3)).isZero();
  }

  @Test
  void waitingHostNamesTheCauseUnlessItHasAPresentOne() {
    waitAfter(EvictionReason.LOW_DISK, 0);
    waitAfter(EvictionReason.LOW_DISK, 1);
    HostAvailability waiting = backoff.apply(HostAvailability.IDLE, at(2));
    assertThat(waiting.reason()).isEqualTo(AvailabilityReason.LOW_DISK);
    assertThat(waiting.message()).contains("5 minutes", "The cause.");
    assertThat(backoff.apply(HostAvailability.PAUSED, at(2))).isEqualTo(HostAvailability.PAUSED);
  }

  private int waitAfter(EvictionReason reason, int minute) {
    backoff.record(reason, "The cause.", at(minute));
    return IntStream.range(0, 999)
        .filter(later -> backoff.apply(HostAvailability.IDLE, at(minute + later)).isIdle())
        .findFirst()
        .orElseThrow();
  }

  private static Instant at(int minute) {
    return Instant.parse("2026-03-02T20:00:00Z").plusSeconds(60L * minute);
  }
}
