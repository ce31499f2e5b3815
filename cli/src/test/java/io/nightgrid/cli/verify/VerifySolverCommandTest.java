package io.nightgrid.cli.verify;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class VerifySolverCommandTest {
  @ParameterizedTest
  @CsvSource({
    "-o=NAME, -o name is for commands that print jobs",
    "--every=30, a time with its units"
  })
  void badOptionIsRefusedBeforeTheClusterIsAsked(
      String option, String words, @TempDir Path folder) {
    var command = new VerifySolverCommand();
    new CommandLine(command)
        .parseArgs("ls-dyna", "--input=main.k", option, "--kubeconfig=" + folder.resolve("none"));

    assertThatThrownBy(command::call).hasMessageContaining(words);
  }
}
