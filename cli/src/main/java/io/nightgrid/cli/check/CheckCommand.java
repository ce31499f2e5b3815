package io.nightgrid.cli.check;

import io.nightgrid.cli.command.AbstractVerb;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.OutputOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid check}. */
@Command(
    name = "check",
    description = {
      "Checks that an LS-DYNA deck can be run and checkpointed.",
      "Reads the deck and its includes as a job would, with no cluster and no solver."
    },
    footer = {
      "  kubectl nightgrid check main.k",
      "  kubectl nightgrid check main.k --pfile crash.pfile",
      "  kubectl nightgrid check main.k -o json | jq .terminationTime"
    })
public final class CheckCommand extends AbstractVerb {
  @Parameters(paramLabel = "DECK", description = "The deck's main file, or a pfile by itself.")
  private Path deck = Path.of("");

  @Option(
      names = "--pfile",
      paramLabel = "FILE",
      description =
          "The pfile that the job names with p=. The default is a file called pfile beside DECK.")
  private @Nullable Path pfile;

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() {
    DeckCheckReport report = DeckCheckReport.of(deck, pfile);
    output.print(report, terminal -> new DeckCheckPrinter(report, terminal).print());
    return report.ok() ? ExitCode.OK : ExitCode.REFUSED;
  }
}
