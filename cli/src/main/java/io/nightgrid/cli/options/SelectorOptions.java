package io.nightgrid.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose among resources, as a mixin. They mean what kubectl's do. */
public final class SelectorOptions {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Look in every namespace.")
  private boolean allNamespaces;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Only those with these labels, such as project=suv,load!=side.")
  private @Nullable String selector;

  public boolean allNamespaces() {
    return allNamespaces;
  }

  public String selector() {
    return selector == null ? "" : selector.strip();
  }
}
