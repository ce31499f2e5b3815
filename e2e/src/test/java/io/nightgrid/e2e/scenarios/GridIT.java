package io.nightgrid.e2e.scenarios;

import static io.nightgrid.e2e.fixtures.FakeBlahpd.rest;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.FakeBlahpd;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class GridIT {
  private static final String QUEUES =
      "--filename=" + CheckoutPaths.file("examples/grid/queues.yaml");
  private static final String ATLAS = "VirtualOrganisation='atlas'\n";
  private static final String PAYLOAD =
      """
      #!/bin/sh
      printf '%s|' "$@" "$NOTE" "$(cat)" "$(cat data.in)" "$(stat -c %a "$X509_USER_PROXY")"
      cp "$X509_USER_PROXY" first-proxy
      touch "$NIGHTGRID_JOB_DIR/started"
      until grep -q renewed "$X509_USER_PROXY"; do sleep 0.2; done
      echo 42 >answer; echo 43 >other; echo trouble >&2
      exit 7
      """;

  private EngineerShell gateway;
  private FakeBlahpd blahpd;
  private LocalKubectl kubectl;

  @BeforeEach
  void openTheQueues(ExampleSite site) {
    gateway = new EngineerShell(site.cluster());
    blahpd = new FakeBlahpd(site.cluster().sandbox(), gateway.home().resolve("kubeconfig"));
    kubectl = site.cluster().kubectl();
    kubectl.run("apply", QUEUES);
  }

  @AfterEach
  void putBack() {
    kubectl.run("delete", QUEUES);
    gateway.close();
  }

  @Test
  void jobRunsOnceWithItsWordsFilesAndRenewedProxyAndItsCodeComesBack(ExampleSite site)
      throws IOException {
    Path iwd = folder(site, "grid-payload");
    UncheckedFiles.write(iwd.resolve("job.sh"), PAYLOAD);
    UncheckedFiles.write(iwd.resolve("data.in"), "data");
    UncheckedFiles.write(iwd.resolve("in"), "typed");
    LocalJobUser.current().own(iwd);
    Path proxy =
        UncheckedFiles.setPermissions(
            UncheckedFiles.write(iwd.resolveSibling("x509up"), "SECRET KEY"), "rw-------");
    String needs =
        "GlueHostMainMemoryRAMSize_Min='100'\nGlueCEPolicyMaxCPUTime_Min='10'\n"
            + "GlueCEPolicyMaxCPUTime_Max='100'\n";
    var lists =
        Map.of("-C", ATLAS + needs, "-I", "data.in\n", "-O", "answer\nother\n", "-R", "out/a\n\n");
    String flags =
        """
        -x %s -u /DC=org/CN=Ann -c %s/job.sh -T /tmp -i in -o out.txt -e err.txt -w %2$s \
        -q grid_8nm -j cream_1 -V "\\"NOTE=x y\\" \\"B=2\\"" -- "\\"a\\" \\"it's \\$HOME; \\(é\\)\\""\
        """
            .formatted(proxy, iwd);

    assertThat(blahpd.call("ping", "").output()).isEqualTo("0 No error\n");
    String id = blahpd.submit(lists, flags);

    assertThat(blahpd.submit(lists, flags)).isEqualTo(id);
    DynaJob job = onlyJob(site);
    assertThat(job.getSpec().queueName()).isEqualTo("grid-1nd");
    assertThat(job.getSpec().requires().memoryPerRank()).isEqualTo("100Mi");
    assertThat(job.getMetadata().getLabels()).containsEntry("nightgrid.io/vo", "atlas");
    assertThat(statusOnce(site, "Running", id))
        .matches(
            "0\\[BatchJobId=\"%s\";JobStatus=2;WorkerNode=\"[-\\w]+\";]\n".formatted(rest(id)));
    Poller.until("the job has read its proxy", () -> Files.exists(iwd.resolve("started")));

    assertThat(blahpd.home.resolve(".blah_jobproxy_dir/" + rest(id) + ".proxy.norenew"))
        .hasContent("SECRET KEY");
    Files.move(
        UncheckedFiles.write(proxy.resolveSibling("x509up.tmp"), "renewed"), proxy, ATOMIC_MOVE);
    // Where the job is another user's, blahpd's next poll carries the proxy on.
    blahpd.call("status", id).orFail();

    assertThat(statusOnce(site, "Failed", id))
        .contains(";JobStatus=4;ExitCode=7;ExitReason=\"")
        .endsWith(";]\n");
    assertThat(iwd.resolve("out.txt"))
        .usingCharset("UTF-8")
        .hasContent("a|it's $HOME; (é)|x y|typed|data|600|");
    assertThat(iwd.resolve("err.txt")).hasContent("trouble");
    assertThat(iwd.resolve("out/a")).hasContent("42");
    assertThat(iwd.resolve("other")).hasContent("43");
    assertThat(
            ForegroundProcess.run("grep", "-rlE", "^(SECRET KEY|renewed)", iwd.toString()).output())
        .isEmpty();
    assertThat(blahpd.home.resolve(".blah_jobproxy_dir")).isEmptyDirectory();
    assertThat(blahpd.submit(lists, flags)).isEqualTo(id);
  }

  @Test
  void jobIsHeldResumedSentBackAtClosingTimeAndCancelled(ExampleSite site) throws IOException {
    String flags = "-c /bin/sleep -s no -t 300 -w %s -- 280".formatted(folder(site, "grid-sleep"));
    String id = blahpd.submit(Map.of("-C", ATLAS), flags);
    awaitPhase(site, "Running");

    blahpd.call("hold", rest(id) + " 2").orFail();
    assertThat(blahpd.call("status", id).output()).isEqualTo(line(id, "JobStatus=5;"));
    awaitPhase(site, "Suspended");
    String toDesktops = "--patch={\"spec\":{\"placement\":{\"hosts\":\"Desktops\"}}}";
    kubectl.run(
        "patch", "dynajob", onlyJob(site).getMetadata().getName(), "--type=merge", toDesktops);
    site.openWindow();
    blahpd.call("resume", rest(id)).orFail();
    assertThat(statusOnce(site, "Running", id)).contains("WorkerNode=\"ws-");

    site.keepWindowClosed();

    assertThat(statusOnce(site, "Pending", id)).isEqualTo(line(id, "JobStatus=1;"));
    assertThat(onlyJob(site).getStatus().history().get(1).reason()).isEqualTo("WindowClosed");
    assertOutageIsAnError(id, flags);
    assertThat(blahpd.call("cancel", rest(id) + " crash.unknown").output())
        .isEqualTo(".0 0 No\\ error\n.1 0 No\\ error\n");
    assertThat(blahpd.call("status", "dyna/crash.unknown " + id).orFail() + "\n")
        .matches("(?s)1Error: Job crash.unknown not found[^\n]*\n.*")
        .endsWith("\n" + line(id, "JobStatus=3;"));
    assertThat(blahpd.call("hold", rest(id) + " 1").exitCode()).isEqualTo(1);
  }

  @Test
  void resumeFailsWhileTheJobIsAtTheLimitOfItsQueue(ExampleSite site) {
    String flags =
        "-c /bin/sleep -s no -q grid_8nm -w %s -- 280".formatted(folder(site, "grid-limit"));
    kubectl.run(
        "patch",
        "jobqueue",
        "grid-8nm",
        "--type=merge",
        "--patch={\"spec\":{\"maxRunTime\":\"2s\"}}");
    String id = blahpd.submit(Map.of("-C", ATLAS), flags);
    awaitPhase(site, "Suspended");

    var refused = blahpd.call("resume", rest(id));

    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(blahpd.call("status", id).output()).isEqualTo(line(id, "JobStatus=5;"));
    kubectl.run("apply", QUEUES);
    Poller.until("the job is resumed", () -> blahpd.call("resume", rest(id)).exitCode() == 0);
    awaitPhase(site, "Running");
  }

  @Test
  void lsfScriptRunsInTheFolderThatItWasSubmittedFrom(ExampleSite site) {
    Path folder = folder(site, "lsf script");
    UncheckedFiles.write(
        folder.resolve("job.lsf"),
        UncheckedFiles.read(CheckoutPaths.file("examples/grid/job.lsf")).replace("\n", "\r\n"));
    UncheckedFiles.write(folder.resolve("mesh-check.out"), "earlier\n");
    LocalJobUser user = LocalJobUser.current();
    user.own(folder);
    var submit =
        new ProcessBuilder(
            CheckoutPaths.command("kubectl-nightgrid").toString(),
            "submit",
            "job.lsf",
            "--user=" + user.user(),
            "--group=" + user.group());
    submit.environment().put("KUBECONFIG", kubectl.kubeconfig().toString());
    submit
        .environment()
        .put("PATH", CheckoutPaths.file(".tools/bin") + ":" + System.getenv("PATH"));

    ForegroundProcess.run(submit.directory(folder.toFile()), "").orFail();

    // The output of an earlier job has taken the name.
    String id = "dyna/crash.mesh-check-2";
    assertThat(statusOnce(site, "Succeeded", id)).isEqualTo(line(id, "JobStatus=4;ExitCode=0;"));
    assertThat(folder.resolve("mesh-check.out")).hasContent("earlier");
    assertThat(folder.resolve("mesh-check-2.out")).hasContent("Mesh_Check has 2 slots.");
  }

  private void assertOutageIsAnError(String id, String flags) throws IOException {
    Path working = blahpd.kubeconfig;
    int closed;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    blahpd.kubeconfig =
        UncheckedFiles.write(
            blahpd.home.resolve("down"),
            UncheckedFiles.read(working)
                .replaceAll("https://[\\w.]+:\\d+", "https://127.0.0.1:" + closed));

    assertThat(blahpd.call("status", id).orFail()).matches("1Error: .*refused.*");
    assertThat(blahpd.call("cancel", rest(id)).orFail()).matches(" 1 (\\S|\\\\ )+");
    assertThat(blahpd.call("ping", "").orFail()).matches("1 .*refused.*");
    assertThat(blahpd.attemptSubmit(Map.of("-C", ATLAS), flags).exitCode()).isEqualTo(1);
    blahpd.kubeconfig = working;
  }

  private String statusOnce(ExampleSite site, String phase, String id) {
    awaitPhase(site, phase);
    return blahpd.call("status", "-w " + id).output();
  }

  private static void awaitPhase(ExampleSite site, String phase) {
    Poller.forValue(
        "the job is " + phase,
        () ->
            Optional.ofNullable(onlyJob(site).getStatus())
                .filter(status -> phase.equals(status.phase())));
  }

  private static String line(String id, String attributes) {
    return "0[BatchJobId=\"%s\";%s]\n".formatted(rest(id), attributes);
  }

  private static Path folder(ExampleSite site, String name) {
    Path folder =
        UncheckedFiles.publicFolder(
            site.cluster().sandbox().folder().resolve("projects").resolve(name));
    LocalJobUser.current().own(folder);
    return folder;
  }

  private static DynaJob onlyJob(ExampleSite site) {
    List<DynaJob> jobs =
        site.cluster()
            .client()
            .resources(DynaJob.class)
            .inNamespace(ExampleSite.NAMESPACE)
            .list()
            .getItems();
    assertThat(jobs).hasSize(1);
    return jobs.get(0);
  }
}
