package io.nightgrid.protocol.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttemptOutcomeTest {
  @ParameterizedTest
  @ValueSource(strings = {"x", "\"", "\033", "語", "😀"})
  void longMessageKeepsBothEndsAndFitsATerminationMessage(String filler)
      throws WireFormatException {
    var checkpoint =
        new CheckpointReport(9, 2, Instant.EPOCH, "step 1500", 1L << 33, Duration.ofMinutes(1));
    var outcome =
        new AttemptOutcome(
            1,
            AttemptOutcome.Kind.FAILED,
            "Rank 3: " + filler.repeat(9000) + "ERROR!",
            1,
            checkpoint,
            checkpoint,
            99,
            filler.repeat(9000),
            List.of());

    byte[] bytes = VersionedJson.write(outcome).getBytes(UTF_8);

    assertThat(AttemptOutcome.parse(new String(bytes, UTF_8))).isEqualTo(outcome);
    assertThat(bytes).hasSizeLessThanOrEqualTo(4096);
    assertThat(AttemptOutcome.parse(new String(bytes, UTF_8)).message())
        .startsWith("Rank 3: ")
        .endsWith("ERROR!")
        .doesNotContain("\033");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "null", "Killed", "{}", "{\"version\":1}", "{\"version\":1,\"kind\":\"FAI"})
  void anythingElseInATerminationMessageIsAFormatError(String text) {
    assertThatThrownBy(() -> AttemptOutcome.parse(text)).isInstanceOf(WireFormatException.class);
  }
}
