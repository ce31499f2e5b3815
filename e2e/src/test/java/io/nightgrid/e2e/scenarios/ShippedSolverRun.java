package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.KubectlPluginRunner;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One input for a Solver of {@code examples/solvers}: interrupted on the cluster, and run plainly.
 */
final class ShippedSolverRun {
  private final ExampleSite site;
  private final String name;
  private final String solver;
  private final Path inputs;
  private final Path plain;

  /** {@code prepare} is shell text that writes the inputs. */
  ShippedSolverRun(ExampleSite site, String name, String solver, String prepare) {
    this.site = site;
    this.name = name;
    this.solver = solver;
    record("wrong");
    Path both = UncheckedFiles.publicFolder(site.cluster().sandbox().folder().resolve(name));
    inputs = UncheckedFiles.publicFolder(both.resolve("case"));
    plain = both.resolve("plain");
    shell(inputs, prepare + "\ncp -rp . ../plain");
    LocalJobUser.current().own(inputs);
    site.cluster()
        .kubectl()
        .run("apply", "--filename=" + CheckoutPaths.file("examples/solvers/" + solver + ".yaml"));
  }

  /** Stops the job once and kills it once, each after a checkpoint, and returns its results. */
  Path runInterrupted(String input, int ranks, int hosts, String... arguments) {
    LocalCluster cluster = site.cluster();
    var plugin = new KubectlPluginRunner(cluster.kubectl());
    String namespace = "--namespace=" + ExampleSite.NAMESPACE;
    site.openWindow();
    var submit =
        Stream.of(
            "submit",
            inputs.resolve(input).toString(),
            namespace,
            "--name=" + name,
            "--solver=" + solver,
            "--ranks=" + ranks,
            "--hosts=desktops",
            // A desktop has 16 GiB.
            "--memory-per-rank=" + 10 * hosts / ranks + "Gi",
            "--checkpoint-every=1s",
            "--");
    plugin.run(Stream.concat(submit, Stream.of(arguments)).toArray(String[]::new));
    YamlDocument manifest =
        YamlDocument.parse(
            cluster.kubectl().run("get", "dynajob", name, namespace, "--output=yaml"));
    var job = new ExampleJob(cluster, manifest);

    int start = job.awaitCheckpoint(1, 0).number();
    job.awaitCheckpoint(1, start);
    plugin.run("suspend", name, namespace);
    job.awaitPhase("Suspended");
    plugin.run("resume", name, namespace);
    job.awaitCheckpoint(2, 0);
    var owner = cluster.host(ExampleJob.nodesOf(job.awaitRunning(2)).get(0)).terminal();
    // The last attempt is spared the cost of checkpoints.
    String seldom = "--patch={\"spec\": {\"checkpoint\": {\"every\": \"30s\"}}}";
    cluster.kubectl().run("patch", "dynajob", name, namespace, "--type=merge", seldom);
    owner.type("echo back");
    try {
      assertThat(job.awaitEndOf(2).reason()).isEqualTo("OwnerReturned");
      assertThat(ExampleJob.nodesOf(job.awaitRunning(3))).hasSize(hosts);
      awaitSuccess(job);
    } finally {
      owner.backdateLastInput();
    }
    assertThat(job.history()).hasSize(3);
    assertThat(job.history().subList(1, 3))
        .allSatisfy(
            past -> assertThat(past.resumedFrom()).isNotNull().doesNotContain("start", "end"));
    return job.result("");
  }

  /** A whole run may outlast one wait on a busy machine, so each checkpoint begins a new wait. */
  private static void awaitSuccess(ExampleJob job) {
    DynaJobStatus status = job.status();
    while (status.finishedAt() == null) {
      var checkpoint = status.lastCheckpoint();
      status =
          Poller.forValue(
              "the job goes on",
              () ->
                  job.readStatus()
                      .filter(
                          now ->
                              now.finishedAt() != null
                                  || !checkpoint.equals(now.lastCheckpoint())));
    }
    assertThat(status.phase()).as(status.message()).isEqualTo("Succeeded");
  }

  /** Runs shell text in a copy of the inputs, and returns that folder. */
  Path runPlainly(String text) {
    shell(plain, text);
    return plain;
  }

  /** Returns the files that the plain run has written or changed. */
  List<String> plainOutputs() throws IOException {
    var outputs = new ArrayList<String>();
    for (String file : filesIn(plain)) {
      Path input = inputs.resolve(file);
      if (!Files.exists(input) || Files.mismatch(input, plain.resolve(file)) >= 0) {
        outputs.add(file);
      }
    }
    return outputs;
  }

  static List<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .filter(file -> !file.startsWith(".nightgrid") && !file.equals("nightgrid.log"))
          .toList();
    }
  }

  /** Writes the word that {@code make test-solvers} counts. */
  void record(String result) {
    UncheckedFiles.write(
        UncheckedFiles.publicFolder(CheckoutPaths.file("target/solver-results")).resolve(name),
        result);
  }

  private static void shell(Path folder, String text) {
    var shell = new ProcessBuilder("sh", "-ec", text).directory(folder.toFile());
    shell
        .environment()
        .putAll(
            Map.of(
                "WM_PROJECT_DIR", "/usr/share/openfoam",
                "OMP_NUM_THREADS", "1",
                "OMPI_ALLOW_RUN_AS_ROOT", "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                "OMPI_MCA_rmaps_base_oversubscribe", "1",
                "OMPI_MCA_mpi_yield_when_idle", "1"));
    ForegroundProcess.run(shell, "").orFail();
  }
}
