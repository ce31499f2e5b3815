package io.nightgrid.cli.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransferProgressBarTest {
  @ParameterizedTest
  @CsvSource({"1024, 0.5 of 1.0 KiB", "1048576, 0.5 of 1.0 MiB", "5368709120, 2.5 of 5.0 GiB"})
  void unitSuitsTheWholeTransfer(long total, String amounts) {
    var text = new StringWriter();
    try (var bar = new ProgressBar(new TerminalWriter(new PrintWriter(text)))) {
      new TransferProgressBar(bar, "Fetching").onProgress(total / 2, total);
    }

    assertThat(text).hasToString("50% Fetching, " + amounts + "\n");
  }
}
