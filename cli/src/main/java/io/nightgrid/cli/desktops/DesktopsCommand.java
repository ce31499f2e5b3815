package io.nightgrid.cli.desktops;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and help of {@code kubectl nightgrid desktops}. */
@Command(
    name = "desktops",
    description = {
      "Lists the desktops, with their states and jobs.",
      "For one desktop in full, use: why --desktop NAME."
    },
    footer = {
      "  kubectl nightgrid desktops --pool design-studio",
      "  kubectl nightgrid desktops --excluded -l site=auburn-hills -o wide"
    })
public final class DesktopsCommand extends AbstractClusterVerb {
  @Option(names = "--pool", paramLabel = "POOL", description = "Only those of this DesktopPool.")
  private @Nullable String pool;

  @Option(names = "--excluded", description = "Only those that can't be lent.")
  private boolean excluded;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Only those whose Nodes have these labels.")
  private String selector = "";

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() {
    DesktopTable desktops =
        DesktopTable.read(new SiteInventory(cluster.kubectl()), selector, pool, excluded);
    output.print(desktops.rows(), terminal -> desktops.print(terminal, output.wide()));
    return ExitCode.OK;
  }
}
