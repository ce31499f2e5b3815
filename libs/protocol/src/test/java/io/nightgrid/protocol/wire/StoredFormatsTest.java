package io.nightgrid.protocol.wire;

import static net.javacrumbs.jsonunit.assertj.JsonAssertions.assertThatJson;
import static net.javacrumbs.jsonunit.core.Option.IGNORING_EXTRA_FIELDS;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The samples are what a release has written. They are never edited, and every later one reads
 * them.
 */
class StoredFormatsTest {
  @ParameterizedTest
  @CsvSource({
    "v1/run-order.json, io.nightgrid.protocol.order.RunOrder",
    "v1/outcome.json, io.nightgrid.protocol.report.AttemptOutcome",
    "v1/host-report.json, io.nightgrid.protocol.report.HostReport",
    "v1/enrolment.json, io.nightgrid.protocol.enrollment.EnrollmentScope",
    "v1/join-file.json, io.nightgrid.protocol.enrollment.JoinFile"
  })
  void sampleOpensWhole(String file, Class<?> type) throws Exception {
    String sample = Files.readString(Path.of("src/test/resources/stored", file));

    Object read = VersionedJson.read(sample, type, type.getField("VERSION").getInt(null));

    assertThatJson(VersionedJson.write(read)).when(IGNORING_EXTRA_FIELDS).isEqualTo(sample);
  }
}
