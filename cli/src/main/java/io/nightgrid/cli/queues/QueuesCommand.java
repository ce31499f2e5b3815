package io.nightgrid.cli.queues;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and help of {@code kubectl nightgrid queues}. */
@Command(
    name = "queues",
    description = {
      "Shows each queue's limits and jobs.",
      "With --glue, shows them to the grid as a single queue, and again for each VO, in the attributes of Glue 1.3."
    },
    footer = {
      "  kubectl nightgrid queues",
      "  kubectl nightgrid queues --glue --ce ce.example.org:8443/cream-dyna-grid"
    })
public final class QueuesCommand extends AbstractClusterVerb {
  @Option(names = "--glue", description = "Print the queues as one, in LDIF.")
  private boolean glue;

  @Option(
      names = "--ce",
      paramLabel = "ID",
      description = "With --glue, the GlueCEUniqueID. The default is nightgrid.")
  private String computingElement = "nightgrid";

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() {
    var inventory = new SiteInventory(cluster.kubectl());
    if (glue) {
      GlueComputingElement.show(inventory, computingElement, output);
    } else {
      QueueTable queues = QueueTable.read(inventory, Instant.now());
      output.print(queues.rows(), queues::print);
    }
    return ExitCode.OK;
  }
}
