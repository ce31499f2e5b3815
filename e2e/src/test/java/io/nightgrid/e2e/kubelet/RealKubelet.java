package io.nightgrid.e2e.kubelet;

import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real kubelet with its own containerd and two cores, on the {@link KubeletCluster}'s bridge. */
final class RealKubelet {
  private static final String CONTAINERD =
      """
      version = 2
      disabled_plugins = ["io.containerd.internal.v1.opt"]
      [plugins."io.containerd.grpc.v1.cri"]
      sandbox_image = "localhost/pause:1"
      restrict_oom_score_adj = true
      disable_hugetlb_controller = true
      disable_apparmor = true
      [plugins."io.containerd.grpc.v1.cri".cni]
      bin_dir = "/usr/lib/cni"
      conf_dir = "%s"
      """;

  private static final String POD_NETWORK =
      """
      {"cniVersion": "0.4.0", "name": "pods", "plugins": [{
        "type": "bridge", "bridge": "pods", "isDefaultGateway": true,
        "ipam": {"type": "host-local", "subnet": "10.89.%d.0/24"}}]}
      """;

  private static final String KUBELET =
      """
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      authentication: {x509: {clientCAFile: "%s"}}
      systemReserved: {cpu: "%d"}
      cgroupDriver: cgroupfs
      failCgroupV1: false
      failSwapOn: false
      makeIPTablesUtilChains: false
      resolvConf: ""
      nodeStatusUpdateFrequency: 2s
      imageGCHighThresholdPercent: 100
      evictionHard: {memory.available: 100Mi}
      """;

  private final String name;
  private final Path folder;
  private final BackgroundProcess node;

  /** Starts node 1 or 2, and doesn't wait for it. */
  RealKubelet(ProcessSandbox sandbox, BareControlPlane controlPlane, int number) {
    name = "hpc-" + number;
    folder = UncheckedFiles.publicFolder(sandbox.folder().resolve(name));
    Path networks = UncheckedFiles.publicFolder(folder.resolve("cni"));
    UncheckedFiles.write(networks.resolve("pods.conflist"), POD_NETWORK.formatted(number));
    UncheckedFiles.write(folder.resolve("containerd.toml"), CONTAINERD.formatted(networks));
    int spareCores = Integer.parseInt(ForegroundProcess.run("nproc", "--all").orFail()) - 2;
    UncheckedFiles.write(
        folder.resolve("kubelet.yaml"), KUBELET.formatted(controlPlane.authority(), spareCores));
    UncheckedFiles.copy(
        controlPlane.kubeconfigFor(name, "O=system:nodes,CN=system:node:" + name),
        folder.resolve("kubeconfig"));

    String script = KubeletCluster.script("node");
    String cgroup = sandbox.folder().getFileName() + "-" + name;
    sandbox.atClose(
        () ->
            Poller.until(
                name + " has left no process and no cgroup",
                () -> ForegroundProcess.run("sh", script, "remove", cgroup).exitCode() == 0));
    Path logs = UncheckedFiles.publicFolder(sandbox.logs().resolve(name));
    node =
        sandbox.start(
            name,
            List.of(
                "env",
                "--chdir=" + folder,
                "sh",
                script,
                "start",
                cgroup,
                name,
                Integer.toString(number),
                CheckoutPaths.tool("kubelet"),
                logs.toString()),
            Map.of());
  }

  String name() {
    return name;
  }

  void load(Path image) {
    Path socket = folder.resolve("run/containerd/containerd.sock");
    node.await("containerd listens on " + name, () -> Files.exists(socket));
    ForegroundProcess.run(
            "ctr", "-a", socket.toString(), "-n", "k8s.io", "images", "import", image.toString())
        .orFail();
  }

  /** Sends the kubelet alone a signal, such as STOP. Its containers go on. */
  void signal(String signal) {
    ProcessHandle kubelet =
        ProcessSandbox.processesIn(folder).stream()
            .filter(process -> process.info().command().orElse("").endsWith("/kubelet"))
            .findFirst()
            .orElseThrow();
    ForegroundProcess.run("sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(kubelet.pid()))
        .orFail();
  }
}
