package io.nightgrid.e2e.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Jobs in real pods, under an operator that runs in real pods. Each job needs both nodes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("kubelet")
class RealKubeletIT {
  private static final int RANKS = 3;

  private final ProcessSandbox sandbox = ProcessSandbox.create("KubeletIT");
  private KubeletCluster rack;
  private ExampleSite site;
  private LocalKubectl kubectl;

  @BeforeAll
  void install() throws IOException {
    KubeletCluster.assumePossible();
    rack = new KubeletCluster(sandbox);
    site = rack.site();
    kubectl = site.cluster().kubectl();
    kubectl.run("label", "node", "hpc-1", "hpc-2", "nightgrid.io/role=dedicated");
  }

  @AfterEach
  void tidy() {
    kubectl.run("delete", "dynajobs,pods", "--all", "--cascade=foreground", "--timeout=2m");
    kubectl.run("uncordon", "hpc-1", "hpc-2");
    site.keepWindowClosed();
  }

  @AfterAll
  void remove() {
    sandbox.close();
  }

  @Test
  void jobGoesFromADesktopToContainersAndIsDrainedBackWithTheResultOfAnUndisturbedRun() {
    var impact = new LammpsImpactExample(site, 20, RANKS);
    site.openWindow();
    ExampleJob job = impact.prepare("travels").submit();
    assertThat(ExampleJob.nodesOf(job.awaitRunning(1))).containsExactly(KubeletCluster.DESKTOP);
    job.awaitCheckpoint(1, 0);
    site.keepWindowClosed();
    PastAttempt night = job.awaitEndOf(1);
    job.awaitWaiting("not in containers, since Solver lammps has no spec.image");

    kubectl.run(
        "patch",
        "solver/lammps",
        "--type=merge",
        "--patch=spec: {image: " + ContainerImageSet.SOLVER + "}");
    Attempt inPods = job.awaitRunning(2);
    assertThat(ExampleJob.nodesOf(inPods)).containsExactly("hpc-2", "hpc-1");
    assertThat(inPods.hosts())
        .extracting(Attempt.Host::address)
        .containsExactlyInAnyOrderElementsOf(
            job.pods().stream().map(pod -> pod.getStatus().getPodIP()).toList());
    // Only a poll of the leader, from the operator's pod, can tell of a running job's checkpoint.
    int periodic = job.awaitCheckpoint(2, 0).number();
    assertThat(inside(job, "id -u; ls /var/run/secrets; which java; cat /proc/1/cmdline"))
        .startsWith("65534")
        .contains("No such file", "sleep")
        .doesNotContain("java");

    kubectl.run("drain", "hpc-2", "--delete-emptydir-data", "--timeout=2m");
    PastAttempt drained = job.awaitEndOf(2);
    assertThat(drained.resumedFrom()).isNotNull().isEqualTo(night.savedUpTo());
    assertThat(drained.message()).contains("The pod on hpc-2 was evicted", "resumes from");
    assertThat(job.status().lastCheckpoint().number()).isGreaterThan(periodic);

    site.openWindow();
    assertThat(ExampleJob.nodesOf(job.awaitRunning(3))).containsExactly(KubeletCluster.DESKTOP);
    job.letFinish();
    job.awaitPhase("Succeeded");
    assertThat(job.awaitEndOf(3).resumedFrom()).isEqualTo(drained.savedUpTo());
    assertThat(job.result(LammpsImpactExample.RESULT))
        .hasSameBinaryContentAs(impact.uninterruptedResult());
  }

  @Test
  void productionTakesAPlannedPlaceAndThenAHeldOneAndIsNeverPreempted() {
    applySolverWithHooks();
    kubectl.run("create", "priorityclass", "below-jobs", "--value=-100");

    // While its kubelet is paused, the leader has no address, and the follower's place stays open.
    RealKubelet leaders = rack.kubelets().get(1);
    leaders.signal("STOP");
    ExampleJob job = job("yields", "hooked").submit();
    Poller.until("the leader's pod exists", () -> job.pods().size() == 1);
    String lowly = startProduction("lowly", "below-jobs");
    leaders.signal("CONT");

    PastAttempt released = job.awaitEndOf(1);
    assertThat(released.reason()).isEqualTo("PodsRefused");
    assertThat(released.message()).contains("can't have its place on hpc-1", "Insufficient cpu");
    job.awaitWaiting("busy");
    assertThat(job.pods()).isEmpty();
    assertThat(pod("lowly").getMetadata().getUid()).isEqualTo(lowly);
    assertThat(pod("lowly").isMarkedForDeletion()).isFalse();

    kubectl.run("delete", "pod", "lowly");
    job.awaitRunning(2);
    startProduction("ordinary", "");
    assertThat(job.awaitEndOf(2).message())
        .contains("A pod of higher priority needs the room on hpc-1.");

    job.letFinish();
    kubectl.run("delete", "pod", "ordinary");
    job.awaitPhase("Succeeded");
    assertThat(job.result("released.txt")).content().startsWith("Released");
    assertThat(job.folder().resolve(".site/hooks"))
        .content()
        .startsWith("before")
        .endsWith("after\n");
  }

  @Test
  void imageThatCannotBePulledIsNamedInTheJobsStatus() {
    kubectl.run(
        "patch", "solver/shell", "--type=merge", "--patch=spec: {image: localhost/missing:1}");

    PastAttempt failed = job("no-image", "shell").with("/spec/ranks", 1).submit().awaitEndOf(1);

    assertThat(failed.reason()).isEqualTo("SetupFailed");
    assertThat(failed.message()).contains("Container launcher can't start", "localhost/missing:1");
  }

  private void applySolverWithHooks() {
    kubectl.apply(
        site.manifest("solvers")
            .with("/metadata/name", "hooked")
            .with(
                "/spec",
                Map.of(
                    "dialect",
                    "Command",
                    "executable",
                    "/bin/sh",
                    "image",
                    ContainerImageSet.SOLVER,
                    "env",
                    List.of(
                        Map.of(
                            "name",
                            "NOTES",
                            "value",
                            sandbox.folder() + "/projects/yields/.site/hooks")),
                    "preExec",
                    List.of(
                        "sh",
                        "-c",
                        "mkdir -p \"${NOTES%/*}\"; echo \"$(echo before)\" >>\"$NOTES\""),
                    "postExec",
                    List.of("sh", "-c", "echo after >>\"$NOTES\"")))
            // No job starts unless the chart's script answers in the operator's pod.
            .with("/spec/licenses", Map.of("pool", "seats", "command", List.of("free-seats"))));
  }

  private ExampleJob job(String name, String solver) {
    return site.prepare("wait", name).with("/spec/ranks", RANKS).with("/spec/solverName", solver);
  }

  /** Returns the UID of a pod that has taken the last core of hpc-1. */
  private String startProduction(String name, String priorityClass) {
    kubectl.apply(
        YamlDocument.parse(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: %s}
            spec:
              priorityClassName: "%s"
              nodeSelector: {kubernetes.io/hostname: hpc-1}
              securityContext:
                {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
              containers:
                - name: main
                  image: localhost/pause:1
                  resources: {requests: {cpu: "1"}}
                  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            """
                .formatted(name, priorityClass)));
    Poller.until(name + " runs", () -> "Running".equals(pod(name).getStatus().getPhase()));
    return pod(name).getMetadata().getUid();
  }

  private Pod pod(String name) {
    return site.cluster()
        .client()
        .pods()
        .inNamespace(ExampleSite.NAMESPACE)
        .withName(name)
        .require();
  }

  private String inside(ExampleJob job, String script) {
    String pod = job.pods().get(0).getMetadata().getName();
    return kubectl.run(
        "exec", pod, "--container=launcher", "--", "sh", "-c", "exec 2>&1; " + script);
  }
}
