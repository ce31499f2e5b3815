package io.nightgrid.scheduler.usage;

import static net.javacrumbs.jsonunit.assertj.JsonAssertions.assertThatJson;
import static net.javacrumbs.jsonunit.core.Option.IGNORING_EXTRA_FIELDS;

import io.nightgrid.protocol.wire.VersionedJson;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The sample is what a release has written. It is never edited, and every later one reads it. */
class StoredLedgerTest {
  @Test
  void versionOneOpensWhole() throws Exception {
    String sample = Files.readString(Path.of("src/test/resources/stored/v1/usage-book.json"));

    assertThatJson(VersionedJson.write(UnsealedUsageLedger.parse(sample)))
        .when(IGNORING_EXTRA_FIELDS)
        .isEqualTo(sample);
  }
}
