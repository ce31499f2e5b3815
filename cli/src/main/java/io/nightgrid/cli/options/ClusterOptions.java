package io.nightgrid.cli.options;

import io.nightgrid.kubectl.Kubectl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a cluster and a namespace, as a mixin. They mean what kubectl's do. */
public final class ClusterOptions {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace, if not that of your context.")
  private @Nullable String namespace;

  @Option(names = "--context", paramLabel = "CONTEXT", description = "The kubeconfig context.")
  private @Nullable String context;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig file.")
  private @Nullable String kubeconfig;

  public Kubectl kubectl() {
    return Kubectl.onPath(kubeconfig, context, givenNamespace());
  }

  /** Returns the value of {@code -n}. As in kubectl, an empty value counts as none. */
  public @Nullable String givenNamespace() {
    return namespace == null || namespace.isBlank() ? null : namespace;
  }

  /** Returns the namespace in force. Without {@code -n} it costs a run of kubectl. */
  public String namespace() {
    return kubectl().namespace();
  }
}
