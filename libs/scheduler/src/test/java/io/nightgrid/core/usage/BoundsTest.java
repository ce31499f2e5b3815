package io.nightgrid.core.usage;

import static io.nightgrid.core.usage.Office.EVENING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class BoundsTest {
  private static final int KIB = 1024;

  private final Office office = new Office();
  private final Random random = new Random(1);

  @Test
  void bookStaysSmallWithAJobOnEveryDesktopAndDedicatedCore() {
    List<Run.Gang> gangs = gangs(2500, "");
    for (long at = 600; at < 6 * 3600; at += 600) {
      long now = at;
      office.look(
          now,
          gangs.stream().map(gang -> run(gang, now - random.nextInt(500), null)).toList(),
          Map.of());
      assertThat(CompressedJson.compress(office.book()).length()).isLessThan(600 * KIB);
      office.saveAndShelve();
    }

    assertThat(office.statement().total().coreSeconds()).isEqualTo(2500L * (6 * 3600 - 600));
    assertThat(office.shelf())
        .isNotEmpty()
        .allSatisfy(
            sheet -> assertThat(CompressedJson.compress(sheet).length()).isLessThan(200 * KIB));
  }

  @Test
  void burstOfJobsWithAVoEachCostsDetailAndNoTotals() {
    var finished = new Run.End("Finished", null);
    office.look(
        60, gangs(10_000, "vo-").stream().map(gang -> run(gang, 50, finished)).toList(), Map.of());

    assertThat(CompressedJson.compress(office.book()).length()).isLessThan(700 * KIB);
    assertThat(office.statement().total()).isEqualTo(new Tally(500_000, 0, 10_000, 0));
    assertThat(office.statement().by(Heading::vo))
        .hasSize(DayTotals.MOST_HEADINGS + 1)
        .containsKey(Heading.OTHER);

    office.saveAndShelve();
    office.look(6 * 3600);
    office.saveAndShelve();
    assertThat(CompressedJson.compress(office.book()).length()).isLessThan(KIB);
  }

  @Test
  void bookOfANewerReleaseIsRefused() {
    assertThatThrownBy(
            () ->
                Book.parse(
                    CompressedJson.decompress(CompressedJson.compress(Map.of("version", 2)))))
        .isInstanceOf(WireFormatException.class)
        .hasMessageContaining("version 2");
  }

  @Test
  void bookThatLacksItsPartsIsDamagedAndNotEmpty() {
    assertThatThrownBy(() -> Book.parse("{\"version\": 1, \"zone\": \"UTC\"}"))
        .isInstanceOf(WireFormatException.class)
        .hasMessageContaining("damaged");
  }

  private List<Run.Gang> gangs(int count, String voPrefix) {
    return IntStream.range(0, count)
        .mapToObj(
            index ->
                new Run.Gang(
                    "%012x/1".formatted(random.nextLong(1L << 48)),
                    "side-impact-%08x".formatted(random.nextInt()),
                    1,
                    new Heading(
                        "team-" + index % 40,
                        "long",
                        "studio",
                        voPrefix.isEmpty() ? "" : voPrefix + index),
                    1,
                    List.of("ws-%04d.design.example.com".formatted(index % 1500))))
        .toList();
  }

  private static Run run(Run.Gang gang, long saved, Run.@Nullable End end) {
    long at = EVENING + saved;
    return new Run(gang, EVENING, at, at, List.of(at), end);
  }
}
