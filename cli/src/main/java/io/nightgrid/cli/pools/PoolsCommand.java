package io.nightgrid.cli.pools;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The options and help of {@code kubectl nightgrid pools}. */
@Command(
    name = "pools",
    description = {
      "Shows how each pool of desktops stands.",
      "Gives its window's next opening or closing, how many desktops are fit, open and busy, and why the others are excluded."
    },
    footer = {"  kubectl nightgrid pools", "  kubectl nightgrid pools -o json"})
public final class PoolsCommand extends AbstractClusterVerb {
  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() {
    PoolTable pools = PoolTable.read(new SiteInventory(cluster.kubectl()));
    output.print(pools.rows(), terminal -> pools.print(terminal, Instant.now()));
    return ExitCode.OK;
  }
}
