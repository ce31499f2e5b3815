package io.nightgrid.cli.options;

import io.nightgrid.cli.command.AbstractVerb;
import picocli.CommandLine.Mixin;

/** The base of the verbs that take kubectl's options for choosing a cluster and a namespace. */
public abstract class AbstractClusterVerb extends AbstractVerb {
  @Mixin protected ClusterOptions cluster = new ClusterOptions();
}
