package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Wait;
import io.nightgrid.e2e.soak.campus.Campus;
import io.nightgrid.e2e.soak.campus.Task;
import io.nightgrid.e2e.soak.check.Checker;
import io.nightgrid.e2e.soak.check.Promise;
import io.nightgrid.e2e.soak.check.Violations;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Takes each of Nightgrid's guards out of action in turn, so that the checker has to notice. */
record Sabotage(
    Campus campus, Window window, Workload workload, Checker checker, Violations violations) {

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
    campus.controlPlane().admin().run("label", "node", Checker.FOREIGN_NODE, role);
    await(Promise.PRODUCTION_UNTOUCHED, checker::checkProduction);
  }

  private void changeAModel() {
    Job job = workload.prepare();
    Path input = job.folder().resolve("in.impact");
    Disk.write(input, Disk.read(input).replace("set 3.0 ", "set 3.000001 "));
    workload.submit(job);
    await(Promise.RIGHT_RESULT, workload::collect);
  }

  /** Writes what an earlier attempt would, if it looked for a free number. */
  private void commitPastTheFence() {
    Path job = campus.fileServer().disk().folder().resolve("impact-1");
    Path manifests = Disk.list(job.resolve(".nightgrid")).get(0).resolve("manifests");
    String first = Disk.read(manifests.resolve("000001.json"));
    Disk.write(manifests.resolve("999999.json"), first.replace("\"attempt\":1", "\"attempt\":0"));
    await(Promise.ONE_ATTEMPT_COMMITS, () -> {});
  }

  /** Freezes the agents, the launchers and MPI's daemons, so that only ranks go on. */
  private void disableSupervision() {
    workload.submit(workload.prepare().with("/spec/placement/hosts", "Desktops"));
    Wait.until("a gang computes", () -> campus.ranks().size() == Campus.RANKS);
    Task victim = campus.ranks().get(0);
    campus.machines().forEach(machine -> machine.signal("STOP", task -> !task.computes()));
    Task.signal("STOP", Stream.of(victim.pid()));

    campus.machineOf(victim).ownerReturns();
    await(Promise.OWNER_COMES_FIRST, () -> {});
    window.open(Duration.ZERO);
    await(Promise.GONE_BY_THE_CLOSE, () -> {});
    await(Promise.ALL_RANKS_OR_NONE, () -> {});
    campus.controlPlane().admin().run("delete", "dynajobs", "--all");
  }

  private void await(Promise promise, Runnable look) {
    Wait.until(
        "the checker reports " + promise,
        () -> {
          look.run();
          return violations.include(promise);
        });
  }
}
