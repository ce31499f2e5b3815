package io.nightgrid.e2e.scenarios;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.nio.file.Path;

/** A shell with kubectl, its plugin and helm, for commands as the docs and doctor print them. */
record AdminShell(LocalKubectl kubectl) {
  ForegroundProcess.Result run(String script) {
    var shell = new ProcessBuilder("sh", "-ec", script);
    Path kubeconfig = kubectl.kubeconfig();
    shell.environment().put("KUBECONFIG", kubeconfig.toString());
    shell.environment().put("KUBECACHEDIR", kubeconfig.resolveSibling("cache").toString());
    shell
        .environment()
        .merge(
            "PATH",
            CheckoutPaths.file("bin") + ":" + CheckoutPaths.file(".tools/bin"),
            (old, ours) -> ours + ":" + old);
    return ForegroundProcess.run(shell, "");
  }
}
