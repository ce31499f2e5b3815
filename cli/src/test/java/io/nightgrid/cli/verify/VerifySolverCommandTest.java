package io.nightgrid.cli.verify;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class VerifySolverCommandTest {
  @Test
  void unsupportedFormatIsRefusedBeforeTheClusterIsAsked(@TempDir Path folder) {
    var command = new VerifySolverCommand();
    new CommandLine(command)
        .parseArgs(
            "gromacs", "--input=md.tpr", "-o=NAME", "--kubeconfig=" + folder.resolve("none"));

    assertThatThrownBy(command::call)
        .hasMessageContaining("-o name is for commands that print jobs");
  }
}
