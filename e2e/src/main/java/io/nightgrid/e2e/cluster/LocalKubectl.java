package io.nightgrid.e2e.cluster;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The real kubectl, acting as the user of one kubeconfig. */
public record LocalKubectl(Path kubeconfig) {
  /** Runs a command that must succeed, and returns what it printed. */
  public String run(String... arguments) {
    return attempt("", arguments).orFail();
  }

  /** Returns a new client that acts as the same user. */
  public KubernetesClient connect(Duration requestLimit) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setRequestTimeout((int) requestLimit.toMillis());
    config.setClientKeyAlgo("EC");
    config.setNoProxy(new String[] {URI.create(config.getMasterUrl()).getHost()});
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  public KubernetesClient connect() {
    return connect(Duration.ofSeconds(30));
  }

  public String apply(YamlDocument manifest) {
    return attemptApply(manifest).orFail();
  }

  public ForegroundProcess.Result attemptApply(YamlDocument manifest) {
    return attempt(manifest.yaml(), "apply", "--filename=-");
  }

  /** Runs a command with the given standard input, and returns however it ends. */
  public ForegroundProcess.Result attempt(String input, String... arguments) {
    return ForegroundProcess.run(command(CheckoutPaths.tool("kubectl"), arguments), input);
  }

  /** Returns a command for any program that is to act as the same user. */
  public ProcessBuilder command(String program, String... arguments) {
    var command = new ProcessBuilder(program);
    command.command().addAll(List.of(arguments));
    command.environment().put("KUBECONFIG", kubeconfig.toString());
    command.environment().put("KUBECACHEDIR", kubeconfig.resolveSibling("cache").toString());
    command.environment().put("PATH", CheckoutPaths.searchPath());
    return command;
  }
}
