package io.nightgrid.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalOutputTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final TerminalWriter screen = new TerminalWriter(new TtyPrintWriter(bytes, true));
  private final TerminalWriter pipe = new TerminalWriter(new PrintWriter(bytes, true, UTF_8));

  @Test
  void tableInAPipeHasNoColorAndNoEscapeFromACell() {
    table().print(pipe);

    assertThat(bytes.toString(UTF_8))
        .isEqualTo(
            """
            PHASE    MESSAGE      AGE
            Failed   é\\u001b[2J   -
            """);
  }

  @Test
  void colorOnAScreenLeavesTheColumnsInLine() {
    table().print(screen);

    assertThat(bytes.toString(UTF_8)).contains("\n\u001b[31mFailed\u001b[0m   é\\u001b[2J");
  }

  @Test
  void barInAPipeIsALineForEachTenth() {
    try (var bar = new ProgressBar(pipe)) {
      for (int done = 0; done <= 1000; done++) {
        bar.show(done, 1000, "Running");
      }
    }

    assertThat(bytes.toString(UTF_8)).hasLineCount(11).endsWith("90% Running\n100% Running\n");
  }

  @Test
  void barOnAScreenIsRedrawnBelowItsNotesAndThenErased() {
    try (var bar = new ProgressBar(screen)) {
      bar.show(1, 4, "a\rb");
      bar.note("news");
    }

    String bar = "[#####---------------]  25% a\\u000db";
    assertThat(bytes.toString(UTF_8).split("\r\u001b\\[K", -1))
        .containsExactly("", bar, "news\n", bar, "");
  }

  @ParameterizedTest
  @CsvSource({"-5, 0s", "119, 119s", "310, 5m10s", "700, 11m", "12000, 3h20m", "180000, 2d2h"})
  void agesReadAsKubectlsDo(long seconds, String text) {
    assertThat(AgeFormatter.of(Duration.ofSeconds(seconds))).isEqualTo(text);
  }

  private static TextTable table() {
    return new TextTable("PHASE", "MESSAGE", "AGE")
        .colorColumn("PHASE", cell -> cell.equals("Failed") ? AnsiColor.RED : AnsiColor.PLAIN)
        .row("Failed", "é\u001b[2J", "");
  }
}
