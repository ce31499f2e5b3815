package io.nightgrid.e2e.app;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.ShellQuoter;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/**
 * The cluster behind {@code make up}. One background process holds the cluster, and cleans up when
 * that process is ended.
 */
final class DetachedCluster {
  static final String HOLD = "hold";

  private static final Path LOCAL = CheckoutPaths.file(".local");
  private static final Path PID = LOCAL.resolve("pid");
  private static final Path ENV = LOCAL.resolve("env");
  private static final Path LOG = LOCAL.resolve("log");

  private DetachedCluster() {}

  static void up() throws IOException {
    if (holder().isEmpty()) {
      System.out.println(
          "Starting Kubernetes, the operator, four desktop agents and a dedicated one.");
      UncheckedFiles.remove(LOCAL);
      UncheckedFiles.privateFolder(LOCAL);
      Process holder =
          new ProcessBuilder("setsid", CheckoutPaths.command("nightgrid-local").toString(), HOLD)
              .redirectInput(new File("/dev/null"))
              .redirectErrorStream(true)
              .redirectOutput(LOG.toFile())
              .start();
      UncheckedFiles.write(PID, Long.toString(holder.pid()));
    }
    Poller.until("the cluster is up", () -> Files.exists(ENV) || holder().isEmpty());
    if (!Files.exists(ENV)) {
      throw new IllegalStateException("The cluster did not start: " + UncheckedFiles.read(LOG));
    }
    System.out.print(
        """
        The cluster is up, and its window is open for eight hours. Try:
          . .local/env
          kubectl get nodes,nightgrid
          kubectl apply -f .local/projects/wait/job.yaml     # fills the dedicated node
          kubectl apply -f .local/projects/impact/job.yaml   # runs on desktops
          kubectl get dynajobs --watch
          echo >.local/keyboards/ws-3                        # its owner comes back
          make down
        """);
  }

  static void down() {
    holder()
        .ifPresent(
            holder -> {
              holder.destroy();
              Poller.until("the cluster has stopped", () -> holder().isEmpty());
            });
    UncheckedFiles.remove(LOCAL);
    System.out.println("The cluster is down.");
  }

  static void hold(ProcessSandbox sandbox) throws IOException, InterruptedException {
    var cluster = new LocalCluster(sandbox, AgentHostSpec.SITE);
    var site = new ExampleSite(cluster);
    site.openWindow();
    site.prepare("wait", "wait");
    Files.createSymbolicLink(
        LOCAL.resolve("projects"),
        site.prepare("impact", "impact").folder().resolve("..").normalize());
    Path keyboards = UncheckedFiles.publicFolder(LOCAL.resolve("keyboards"));
    for (AgentHost desktop : cluster.desktops()) {
      Files.createSymbolicLink(keyboards.resolve(desktop.name()), desktop.terminal().keyboard());
    }
    String env =
        """
        export KUBECONFIG=%s
        export PATH=%s:"$PATH"
        export NIGHTGRID_METRICS=%s
        """
            .formatted(
                ShellQuoter.quote(cluster.kubectl().kubeconfig().toString()),
                ShellQuoter.quote(
                    CheckoutPaths.file("bin") + ":" + CheckoutPaths.file(".tools/bin")),
                cluster.operator().metricsAddress());
    AtomicFiles.write(ENV, env);
    new CountDownLatch(1).await();
  }

  /** Returns the holder if it lives. Its id may have gone to another process since a reboot. */
  private static Optional<ProcessHandle> holder() {
    if (!Files.exists(PID)) {
      return Optional.empty();
    }
    List<String> expected = List.of(CheckoutPaths.command("nightgrid-local").toString(), HOLD);
    return ProcessHandle.of(Long.parseLong(UncheckedFiles.read(PID)))
        .filter(
            process ->
                List.of(process.info().arguments().orElse(new String[0])).containsAll(expected));
  }
}
