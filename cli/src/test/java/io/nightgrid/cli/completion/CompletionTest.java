package io.nightgrid.cli.completion;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.cli.CommandResult;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  @ParameterizedTest
  @CsvSource({
    "su, submit suspend :4",
    "_, :4",
    "help can, cancel :4",
    "-n crash can, cancel :4",
    "submit --max, --max-running :4",
    "submit --hosts de, dedicated desktops :4",
    "list --output=y, yaml :4",
    "submit --dry-run ma, :0",
    "submit --ranks 1, :4",
    "fetch roof --to rev, :0",
    "enroll --kube, --kubeconfig :4",
    "verify-solver --kube, --kubeconfig :4",
    "submit main.k -- -v, :0"
  })
  void lastWordIsCompletedAsKubectlExpects(String typed, String lines) {
    CommandResult run =
        CommandResult.of(Stream.of(("__complete -- " + typed).split(" ")).toArray());

    assertThat(run.out().lines()).containsExactly(lines.split(" "));
  }
}
