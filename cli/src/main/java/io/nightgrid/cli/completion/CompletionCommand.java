package io.nightgrid.cli.completion;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.OutputStreamsMixin;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid completion}. */
@Command(
    name = "completion",
    description = {
      "Prints a script for shell completion.",
      "kubectl's own completion covers this plugin, in any shell, once kubectl_complete-nightgrid"
          + " is on your PATH. It comes beside kubectl-nightgrid."
    },
    footer = {
      "  source <(kubectl nightgrid completion bash)",
      "  kubectl nightgrid completion kubectl >~/bin/kubectl_complete-nightgrid"
    })
public final class CompletionCommand implements Callable<ExitCode> {
  @Parameters(
      paramLabel = "KIND",
      description =
          "bash or zsh, to complete kubectl-nightgrid when it is typed as one word;"
              + " or kubectl, for a copy of kubectl_complete-nightgrid.")
  private CompletionScript script = CompletionScript.BASH;

  @Mixin private OutputStreamsMixin streams = new OutputStreamsMixin();

  @Override
  public ExitCode call() {
    streams.out().lines(script.text().lines());
    return ExitCode.OK;
  }
}
