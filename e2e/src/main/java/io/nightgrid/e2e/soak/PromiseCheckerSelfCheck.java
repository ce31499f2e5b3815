package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.PromiseChecker;
import io.nightgrid.e2e.soak.check.ViolationLog;
import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Disables each of Nightgrid's guards in turn, to show that the checker notices. The flag {@code
 * --sabotage} runs it.
 */
record PromiseCheckerSelfCheck(
    SoakCluster cluster,
    SoakTimeWindow window,
    SoakJobSubmitter workload,
    PromiseChecker checker,
    ViolationLog violations) {

  void run() {
    window.open(Duration.ofHours(1));
    passOffAProductionNodeAsADesktop();
    changeAModel();
    commitPastTheFence();
    disableSupervision();
    checker.checkNothingIsLeft();
  }

  /** The role label is all that keeps the operator off a node. */
  private void passOffAProductionNodeAsADesktop() {
    String role = NodeMetadataKeys.ROLE + "=" + NodeMetadataKeys.DESKTOP;
    cluster.controlPlane().admin().run("label", "node", PromiseChecker.FOREIGN_NODE, role);
    await(CheckedPromise.PRODUCTION_UNTOUCHED, checker::checkProduction);
  }

  private void changeAModel() {
    ExampleJob job = workload.prepare();
    Path input = job.folder().resolve("in.impact");
    UncheckedFiles.write(input, UncheckedFiles.read(input).replace("set 3.0 ", "set 3.000001 "));
    workload.submit(job);
    await(CheckedPromise.RIGHT_RESULT, workload::collectResults);
  }

  /** Writes what an earlier attempt would, if it looked for a free number. */
  private void commitPastTheFence() {
    Path job = cluster.fileServer().disk().folder().resolve("impact-1");
    Path manifests = UncheckedFiles.list(job.resolve(".nightgrid")).get(0).resolve("manifests");
    String first = UncheckedFiles.read(manifests.resolve("000001.json"));
    UncheckedFiles.write(
        manifests.resolve("999999.json"), first.replace("\"attempt\":1", "\"attempt\":0"));
    await(CheckedPromise.ONE_ATTEMPT_COMMITS, () -> {});
  }

  /** Freezes the agents, the launchers and MPI's daemons, so that only ranks go on. */
  private void disableSupervision() {
    workload.submit(workload.prepare().with("/spec/placement/hosts", "Desktops"));
    Poller.until("a gang computes", () -> cluster.ranks().size() == SoakCluster.RANKS);
    ObservedProcess victim = cluster.ranks().get(0);
    cluster.hosts().forEach(host -> host.signal("STOP", process -> !process.isRunningRank()));
    ObservedProcess.signal("STOP", Stream.of(victim.pid()));

    cluster.hostOf(victim).ownerReturns();
    await(CheckedPromise.OWNER_COMES_FIRST, () -> {});
    window.open(Duration.ZERO);
    await(CheckedPromise.GONE_BY_THE_CLOSE, () -> {});
    await(CheckedPromise.ALL_RANKS_OR_NONE, () -> {});
    cluster.controlPlane().admin().run("delete", "dynajobs", "--all");
  }

  private void await(CheckedPromise promise, Runnable check) {
    Poller.until(
        "the checker reports " + promise,
        () -> {
          check.run();
          return violations.contains(promise);
        });
  }
}
