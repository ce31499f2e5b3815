package io.nightgrid.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutcomeTest {
  @ParameterizedTest
  @ValueSource(strings = {"x", "\"", "\033", "語", "😀"})
  void longMessageKeepsBothEndsAndFitsATerminationMessage(String filler) throws FormatException {
    var checkpoint =
        new CheckpointReport(9, 2, Instant.EPOCH, "step 1500", 1L << 33, Duration.ofMinutes(1));
    var outcome =
        new Outcome(
            1,
            Outcome.Kind.FAILED,
            "Rank 3: " + filler.repeat(9000) + "ERROR!",
            1,
            checkpoint,
            checkpoint,
            99,
            filler.repeat(9000));

    byte[] bytes = Json.write(outcome).getBytes(UTF_8);

    assertThat(Outcome.parse(new String(bytes, UTF_8))).isEqualTo(outcome);
    assertThat(bytes).hasSizeLessThanOrEqualTo(4096);
    assertThat(Outcome.parse(new String(bytes, UTF_8)).message())
        .startsWith("Rank 3: ")
        .endsWith("ERROR!")
        .doesNotContain("\033");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "null", "Killed", "{}", "{\"version\":1}", "{\"version\":1,\"kind\":\"FAI"})
  void anythingElseInATerminationMessageIsAFormatError(String text) {
    assertThatThrownBy(() -> Outcome.parse(text)).isInstanceOf(FormatException.class);
  }
}
