package io.nightgrid.e2e.bench.open;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The real kube-scheduler with its rate limit lifted, placing plain pods one to a node. */
final class KubeSchedulerBaseline {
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
    sandbox.start(
        "unlimited-scheduler",
        List.of(CheckoutPaths.tool("kube-scheduler"), "--config=" + file, "--secure-port=0"),
        Map.of());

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
                number -> admin.create(LoadTestSite.PODS, pod(name + "-" + number, label, memory)))
            .toList();
    return admin.secondsUntilBound(count, label, () -> admin.send(pods));
  }

  private static Pod pod(String name, String label, String memory) {
    return new PodBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels(label, "true")
        .endMetadata()
        .withNewSpec()
        .withSchedulerName("unlimited")
        .withAutomountServiceAccountToken(false)
        .addNewToleration()
        .withOperator("Exists")
        .endToleration()
        .addNewContainer()
        .withName("plain")
        .withImage("nightgrid.invalid/never-pulled")
        .withNewResources()
        .addToRequests("memory", new Quantity(memory))
        .endResources()
        .endContainer()
        .endSpec()
        .build();
  }
}
