package io.nightgrid.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.cli.command.AbstractVerb;
import io.nightgrid.cli.command.ExitCode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import picocli.CommandLine.Command;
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
public final class CompletionCommand extends AbstractVerb {
  @Parameters(
      paramLabel = "KIND",
      description =
          "bash or zsh, to complete kubectl-nightgrid when it is typed as one word;"
              + " or kubectl, for a copy of kubectl_complete-nightgrid.")
  private Shell shell = Shell.BASH;

  @Override
  public ExitCode call() throws IOException {
    String script =
        switch (shell) {
          case BASH -> "completion.bash";
          case ZSH -> "completion.zsh";
          case KUBECTL -> "kubectl_complete-nightgrid";
        };
    try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(script))) {
      out().lines(new String(in.readAllBytes(), UTF_8).lines());
    }
    return ExitCode.OK;
  }

  enum Shell {
    BASH,
    ZSH,
    KUBECTL
  }
}
