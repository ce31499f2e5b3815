package io.nightgrid.protocol.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FreeByTest {
  @ParameterizedTest
  @CsvSource({
    "05:00, 2026-03-03T06:00:00Z, 2026-03-03T04:00:00Z",
    "07:00, 2026-03-03T06:00:00Z, 2026-03-03T06:00:00Z",
    "08:00, 2026-03-03T06:00:00Z, 2026-03-03T06:00:00Z",
    "23:30, 2026-03-03T06:00:00Z, 2026-03-02T22:30:00Z",
    "05:00, 2026-03-29T05:00:00Z, 2026-03-29T03:00:00Z"
  })
  void onlyATimeShortlyBeforeTheCloseMovesIt(LocalTime time, Instant closes, Instant expected) {
    assertThat(new HostReport.FreeBy(time, ZoneId.of("Europe/Berlin")).closing(closes))
        .isEqualTo(expected);
  }
}
