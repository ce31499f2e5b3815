package io.nightgrid.agent.kubeletapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodLogStreamerTest {
  private static final Instant NOW = Instant.parse("2026-03-03T05:00:04Z");

  private Path newer;
  private Path older;

  @BeforeEach
  void writeLog(@TempDir Path folder) throws IOException {
    older =
        Files.writeString(
            folder.resolve("uid.log.1"), "2026-03-03T05:00:01Z one\n2026-03-03T05:00:02.5Z twö\n");
    newer = Files.writeString(folder.resolve("uid.log"), "2026-03-03T05:00:03.123456789Z three\n");
  }

  @ParameterizedTest
  @CsvSource({
    "'', one|twö|three|",
    "tailLines=2, twö|three|",
    "tailLines=0, ''",
    "tailLines=9, one|twö|three|",
    "limitBytes=5, one|t",
    "sinceSeconds=2, twö|three|",
    "sinceTime=2026-03-03T06%3A00%3A03%2B01%3A00, three|",
    "tailLines=1&timestamps=true, 2026-03-03T05:00:03.123456789Z three|",
    "follow=true, one|twö|three|"
  })
  void optionsMeanWhatTheyMeanToAKubelet(String query, String expected) throws Exception {
    var out = new ByteArrayOutputStream();
    new PodLogStreamer(PodLogOptions.parse(query, NOW), out).send(newer, () -> false);
    assertThat(out.toString(UTF_8).replace('\n', '|')).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tailLines=-1",
        "limitBytes=x",
        "sinceTime=today",
        "sinceSeconds=9223372036854775807",
        "previous=true"
      })
  void wrongOptionIsRejected(String query) {
    assertThatThrownBy(() -> PodLogOptions.parse(query, NOW))
        .isInstanceOf(HttpStatusException.class);
  }

  @Test
  void readerMissesNothingThroughTwoRenamingsAndAnUnfinishedLine() throws IOException {
    try (var lines = new RotatingLogReader(newer)) {
      assertThat(drain(lines)).contains("one", "three");
      Files.writeString(newer, "fo", APPEND);
      assertThat(drain(lines)).isEmpty();

      Files.writeString(newer, "ur\n", APPEND);
      Files.move(newer, older, REPLACE_EXISTING);
      Files.writeString(newer, "five\n");
      Files.move(newer, older, REPLACE_EXISTING);
      assertThat(drain(lines)).isEqualTo("four\nfive\n");

      Files.writeString(newer, "six\n");
      assertThat(drain(lines)).isEqualTo("six\n");
    }
  }

  @Test
  void endlessLineIsPassedOnInPieces() throws IOException {
    Files.delete(older);
    Files.writeString(newer, "x".repeat(RotatingLogReader.MAX_LINE_BYTES + 2) + "\n");
    try (var lines = new RotatingLogReader(newer)) {
      assertThat(lines.next().orElseThrow()).hasSize(RotatingLogReader.MAX_LINE_BYTES);
      assertThat(drain(lines)).isEqualTo("xx\n");
    }
  }

  private static String drain(RotatingLogReader lines) throws IOException {
    var text = new StringBuilder();
    for (var line = lines.next(); line.isPresent(); line = lines.next()) {
      text.append(new String(line.get(), UTF_8));
    }
    return text.toString();
  }
}
