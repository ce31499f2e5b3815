package io.nightgrid.e2e.bench.open;

import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The real kube-scheduler with its rate limit lifted, placing plain pods one to a node. */
final class KubeSchedulerBaseline {
  private static final String POD =
      """
      {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "%s-%d", "labels": {"%s": "true"}},
       "spec": {"schedulerName": "unlimited", "automountServiceAccountToken": false,
                "tolerations": [{"operator": "Exists"}],
                "containers": [{"name": "plain", "image": "nightgrid.invalid/never-pulled",
                                "resources": {"requests": {"memory": "%s"}}}]}}""";

  private KubeSchedulerBaseline() {}

  static double seconds(
      ProcessSandbox sandbox, LocalControlPlane controlPlane, RawApiClient admin, int pods) {
    Path kubeconfig = controlPlane.kubeconfigFor("unlimited", "CN=system:kube-scheduler");
    YamlDocument config =
        YamlDocument.parse(
                """
                apiVersion: kubescheduler.config.k8s.io/v1
                kind: KubeSchedulerConfiguration
                leaderElection: {leaderElect: false}
                clientConnection: {qps: 100000, burst: 100000}
                profiles: [{schedulerName: unlimited}]
                """)
            .with("/clientConnection/kubeconfig", kubeconfig.toString());
    Path file = UncheckedFiles.write(sandbox.folder().resolve("scheduler.yaml"), config.yaml());
    String scheduler = CheckoutPaths.tool("kube-scheduler");
    sandbox.start("unlimited-scheduler", scheduler, "--config=" + file, "--secure-port=0");

    // One small pod shows that the scheduler has filled its caches.
    place(admin, "probe", 1, "1Mi");
    // A desktop has 4Gi.
    return place(admin, "plain", pods, "3Gi");
  }

  private static double place(RawApiClient admin, String name, int count, String memory) {
    String label = "bench.nightgrid.io/" + name;
    List<RawApiClient.Write> pods =
        IntStream.range(0, count)
            .mapToObj(
                number ->
                    admin.create(LoadTestSite.PODS, POD.formatted(name, number, label, memory)))
            .toList();
    return admin.secondsUntilBound(count, label, () -> admin.send(pods));
  }
}
