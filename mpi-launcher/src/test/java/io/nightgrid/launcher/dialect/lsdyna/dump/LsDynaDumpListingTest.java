package io.nightgrid.launcher.dialect.lsdyna.dump;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.dialect.RankDumpFile;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LsDynaDumpListingTest {
  @Test
  void setCountsOnlyWhenEveryRankHasBegunIt() {
    var sets = sets(file("d3dump01", 0, 1), file("d3dump01", 1, 1), file("d3dump02", 0, 2));

    assertThat(sets.setsBegunByAllRanks())
        .extracting(RankDumpFile::set)
        .containsExactly("d3dump01");
  }

  @Test
  void newestSetIsTheOneWrittenLastWhateverItsNumber() {
    var sets =
        sets(
            file("runrsf01", 0, 3), file("runrsf01", 1, 3),
            file("runrsf02", 0, 2), file("runrsf02", 1, 2));

    assertThat(sets.setsBegunByAllRanks())
        .extracting(RankDumpFile::set)
        .containsExactly("runrsf01", "runrsf02");
  }

  @Test
  void setThatASlowRankCatchesUpOnHasChanged() {
    var mixed = sets(file("runrsf", 0, 2), file("runrsf", 1, 1));

    assertThat(sets(file("runrsf", 0, 2), file("runrsf", 1, 3)).isUnchangedSince("runrsf", mixed))
        .isFalse();
    assertThat(mixed.isUnchangedSince("runrsf", mixed)).isTrue();
  }

  @Test
  void gangHasMovedOnOnlyWhenEveryRankHasWrittenAnotherSet() {
    RankDumpFile first = file("runrsf01", 0, 1);
    RankDumpFile second = file("runrsf01", 1, 1);
    var before = sets(first, second, file("runrsf02", 0, 0), file("runrsf02", 1, 0));

    var one = sets(first, second, file("runrsf02", 0, 2), file("runrsf02", 1, 0));
    var both = sets(first, second, file("runrsf02", 0, 2), file("runrsf02", 1, 2));

    assertThat(one.movedOnFrom("runrsf01", before)).isFalse();
    assertThat(both.movedOnFrom("runrsf01", before)).isTrue();
  }

  private static LsDynaDumpListing sets(RankDumpFile... files) {
    return new LsDynaDumpListing(2, List.of(files));
  }

  private static RankDumpFile file(String set, int rank, int second) {
    return new RankDumpFile(set, rank, 100, Instant.ofEpochSecond(second), false);
  }
}
