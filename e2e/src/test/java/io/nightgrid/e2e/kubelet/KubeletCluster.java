package io.nightgrid.e2e.kubelet;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.HelmRunner;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The example site on two real kubelets and one desktop, installed by Helm. Both of the operator's
 * replicas run on hpc-1, which leaves jobs one core there and two on hpc-2.
 */
final class KubeletCluster {
  static final String DESKTOP = "ws-1";

  /** The API server has its Service's own address and port, so pods need no kube-proxy. */
  private static final String NETWORK =
      """
      ip link add rack type bridge
      ip address add 10.88.0.1/24 dev rack
      ip link set rack address 02:00:0a:58:00:01 up
      ip link add service up type bridge
      ip address add 10.96.0.1/32 dev service
      ip route add 10.89.1.0/24 via 10.88.0.11
      ip route add 10.89.2.0/24 via 10.88.0.12
      """;

  private static final String VALUES =
      """
      nodeSelector: {kubernetes.io/hostname: hpc-1}
      slots: {length: 20s}
      timing: {shortestRun: 5s, startTimeout: 150s}
      env:
        - {name: NIGHTGRID_RETRY_DELAY, value: 2s}
        - {name: NIGHTGRID_PROGRESS_INTERVAL, value: 1s}
        - {name: NIGHTGRID_LEADER_LEASE_TIME, value: 2m}
      licenses: {interval: 2s, commands: {free-seats: "#!/bin/sh\\necho 100\\n"}}
      containers:
        volumes: [{mountPath: "%s", source: {persistentVolumeClaim: {claimName: projects}}}]
      """;

  /** Both nodes see this machine's folder, as real ones would a file server's. */
  private static final String VOLUME =
      """
      apiVersion: v1
      kind: List
      items:
        - apiVersion: v1
          kind: PersistentVolume
          metadata: {name: projects}
          spec:
            hostPath: {path: "%s"}
            claimRef: {namespace: crash, name: projects}
            accessModes: [ReadWriteMany]
            capacity: {storage: 1Gi}
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {namespace: crash, name: projects}
          spec:
            volumeName: projects
            accessModes: [ReadWriteMany]
            resources: {requests: {storage: 1Gi}}
      """;

  private final List<RealKubelet> kubelets;
  private final ExampleSite site;

  KubeletCluster(ProcessSandbox sandbox) {
    var images = CompletableFuture.supplyAsync(() -> ContainerImageSet.build(sandbox.folder()));
    ForegroundProcess.run("sh", "-ec", NETWORK).orFail();
    sandbox.atClose(
        () -> ForegroundProcess.run("sh", "-c", "ip link del rack; ip link del service").orFail());
    var controlPlane = new BareControlPlane(sandbox, "10.96.0.1", 443);
    kubelets =
        List.of(
            new RealKubelet(sandbox, controlPlane, 1), new RealKubelet(sandbox, controlPlane, 2));
    images.join().forOperator().forEach(kubelets.get(0)::load);

    Path projects = sandbox.folder().resolve("projects");
    Path values =
        UncheckedFiles.write(sandbox.folder().resolve("values.yaml"), VALUES.formatted(projects));
    new HelmRunner(controlPlane.admin()).install("--values=" + values);
    images.join().forJobs().forEach(image -> kubelets.forEach(kubelet -> kubelet.load(image)));
    var cluster = LocalCluster.installed(sandbox, controlPlane);
    site = new ExampleSite(cluster);
    cluster.kubectl().apply(YamlDocument.parse(VOLUME.formatted(projects)));
    cluster.addHost(
        AgentHostSpec.desktop(DESKTOP, 1.0), agent -> agent.with("/address", "10.88.0.1"));
    cluster
        .kubectl()
        .run(
            "rollout",
            "status",
            "deployment",
            "--namespace",
            LocalOperator.NAMESPACE,
            "--timeout=3m");
    // The scheduler refuses a pod whose claim is not yet bound, and that would end an attempt.
    cluster
        .kubectl()
        .run("wait", "pvc/projects", "--for=jsonpath={.status.phase}=Bound", "--timeout=3m");
  }

  /** Skips the calling test where the rack can't be built, or would touch the machine's network. */
  static void assumePossible() throws IOException {
    assumeTrue(new UnixSystem().getUid() == 0, "A kubelet needs root.");
    assumeTrue(
        Files.isDirectory(Path.of("/sys/fs/cgroup/memory")), "The nodes need cgroups version 1.");
    long parent = ProcessHandle.current().parent().orElseThrow().pid();
    assumeTrue(
        !network("self").equals(network(Long.toString(parent))),
        "The nodes need a private network.");
  }

  static String script(String name) {
    return CheckoutPaths.file("e2e/src/test/resources/kubelet/" + name).toString();
  }

  ExampleSite site() {
    return site;
  }

  List<RealKubelet> kubelets() {
    return kubelets;
  }

  private static Path network(String process) throws IOException {
    return Files.readSymbolicLink(Path.of("/proc", process, "ns/net"));
  }
}
