package io.nightgrid.storage.results;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.store.RetiredStoreMarker;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/**
 * The samples are what a release has written. They are never edited, and every later one reads
 * them.
 */
class StoredRecordsTest {
  private static final Path SAMPLES = Path.of("src/test/resources/stored/v1");

  @Test
  void ledgerOfResultsOpensWhole() throws Exception {
    ContentDigest digest =
        ContentDigest.of(SAMPLES.resolve("store/files/attempt-1/000002/host-0/glstat"));

    assertThat(ResultsLedger.read(SAMPLES.resolve("results")).files())
        .containsExactly(
            new WrittenFile(
                "glstat",
                "3ebd775b-e1c2-406f-b32f-6fe141ad6c08",
                digest,
                Instant.parse("2026-12-25T19:22:02.475955198Z"),
                PathAttributes.PLAIN_FILE,
                null));
  }

  @Test
  void retiredStoreIsKeptForAsLongAsItsNoteSays() throws Exception {
    var store = new FolderJobStore(SAMPLES.resolve("store"));

    assertThat(RetiredStoreMarker.hasExpired(store, Instant.parse("2027-01-24T19:22:01Z")))
        .isFalse();
    assertThat(RetiredStoreMarker.hasExpired(store, Instant.parse("2027-01-24T19:22:03Z")))
        .isTrue();
  }
}
