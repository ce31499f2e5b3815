package io.nightgrid.launcher.dialect.custom;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.dialect.RankDumpFile;
import java.time.Instant;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class CompleteDumpDetectorTest {
  private final CompleteDumpDetector detector = new CompleteDumpDetector();

  @Test
  void setIsWholeOnceEveryRankHasBegunALaterOne() {
    assertThat(whole(1, part("9", 0), part("9", 1), part("10", 0))).isEqualTo("none");
    assertThat(whole(1, part("9", 0), part("9", 1), part("10", 0), part("10", 1))).isEqualTo("9");
  }

  @Test
  void newestSetIsWholeOnceTheProgressHasRisenTwiceSinceItWasSeen() {
    RankDumpFile only = part("1e-05", 0);

    assertThat(List.of(whole(1, only), whole(2, only), whole(3, only), whole(3, only)))
        .containsOnly("none");
    assertThat(whole(4, only)).isEqualTo("1e-05");
  }

  @Test
  void setThatGrowsOrIsOpenIsNeverWhole() {
    for (int step = 1; step < 6; step++) {
      assertThat(whole(step, new RankDumpFile("1", 0, step, Instant.EPOCH, false)))
          .isEqualTo("none");
    }
    for (int step = 6; step < 12; step++) {
      assertThat(whole(step, new RankDumpFile("1", 0, 9, Instant.EPOCH, true))).isEqualTo("none");
    }
  }

  @Test
  void setThatOneRankLacksIsPassedOverHoweverFarTheSolverHasCome() {
    String found = "";
    for (int step = 1; step < 6; step++) {
      found = whole(step, part("1", 0), part("1", 1), part("2", 0));
    }

    assertThat(found).isEqualTo("1");
  }

  private String whole(double percent, RankDumpFile... listing) {
    return detector
        .newestComplete(List.of(listing), OptionalDouble.of(percent))
        .map(parts -> parts.get(0).set())
        .orElse("none");
  }

  private static RankDumpFile part(String set, int rank) {
    return new RankDumpFile(set, rank, 100, Instant.EPOCH, false);
  }
}
