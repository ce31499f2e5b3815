package io.nightgrid.e2e.soak;

import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.slurm.LocalSlurm;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.PromiseChecker;
import io.nightgrid.e2e.soak.check.ViolationLog;
import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.e2e.soak.workload.SoakEngineer;
import io.nightgrid.e2e.soak.workload.SoakWorkload;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Disables each of Nightgrid's guards in turn, to show that the checker notices. Where a guard is
 * code that can't be switched off, it does what the guard prevents. The flag {@code --sabotage}
 * runs it.
 */
record PromiseCheckerSelfCheck(
    SoakCluster cluster,
    SoakTimeWindow window,
    SoakEngineer engineer,
    SlurmDayShift dayShift,
    PromiseChecker checker,
    ViolationLog violations) {
  static final long UNGRANTED_USER = 4711;

  void run() {
    window.open(Duration.ofHours(1));
    passOffAProductionNodeAsADesktop();
    spoilAFinishedJob();
    runABatchJobTwice();
    grantEveryUser();
    hideHowDesktopsDiffer();
    disableSupervision();
    checker.checkNothingIsLeft();
    await(CheckedPromise.WAIT_HAS_A_REASON, () -> {});
  }

  /** The role label is all that keeps the operator off a node. */
  private void passOffAProductionNodeAsADesktop() {
    String role = NodeMetadataKeys.ROLE + "=" + NodeMetadataKeys.DESKTOP;
    cluster.kubectl().run("label", "node", PromiseChecker.FOREIGN_NODE, role);
    await(CheckedPromise.PRODUCTION_UNTOUCHED, checker::checkProduction);
  }

  private void spoilAFinishedJob() {
    String name = engineer.submit(SoakWorkload.LS_DYNA);
    cluster.kubectl().run("wait", "dynajob/" + name, "--for=condition=Succeeded", "--timeout=3m");
    Path folder = cluster.fileServer().disk().folder().resolve(name);
    Path results = folder.resolve("results").resolve(name);

    UncheckedFiles.setPermissions(results.resolve("d3plot"), "rw-r--r--");
    UncheckedFiles.remove(results.resolveSibling(name + ".kept"));
    Path glstat = results.resolve("glstat");
    UncheckedFiles.write(glstat, UncheckedFiles.read(glstat).replaceFirst("3\\.0", "3.1"));
    await(CheckedPromise.RIGHT_RESULT, engineer::attendToJobs);
    await(CheckedPromise.RESULTS_STAY_PRIVATE, () -> {});
    await(CheckedPromise.USERS_FILES_KEPT, () -> {});

    repeatFirstCheckpoint(folder.resolve(".nightgrid"));
  }

  /** Writes what an attempt that ignored the checkpoints would, and then a superseded attempt. */
  private void repeatFirstCheckpoint(Path stores) {
    Path manifests =
        UncheckedFiles.list(stores).stream()
            .map(store -> store.resolve("manifests"))
            .filter(Files::exists)
            .findFirst()
            .orElseThrow();
    String first = UncheckedFiles.read(manifests.resolve("000002.json"));
    UncheckedFiles.write(manifests.resolve("999998.json"), first);
    await(CheckedPromise.NO_WORK_LOST, () -> {});
    UncheckedFiles.write(
        manifests.resolve("999999.json"), first.replace("\"attempt\":1", "\"attempt\":0"));
    await(CheckedPromise.ONE_ATTEMPT_COMMITS, () -> {});
  }

  private void runABatchJobTwice() {
    dayShift.cancel();
    LocalSlurm slurm = cluster.batch().slurm();
    String name = engineer.submit(SoakWorkload.SLURM);
    String job = slurm.run("squeue", "--noheader", "--states=all", "--name=" + name, "--format=%i");
    slurm.await(job, "%T", "COMPLETED");
    slurm.run("scontrol", "requeue", job);
    slurm.run("scontrol", "update", "job=" + job, "starttime=now");
    await(CheckedPromise.BORROWED_JOB_RUNS_ONCE, engineer::attendToJobs);
  }

  private void grantEveryUser() {
    cluster
        .kubectl()
        .run(
            "annotate",
            "--overwrite",
            "namespace",
            ExampleSite.NAMESPACE,
            "nightgrid.io/users=1-65534");
    await(CheckedPromise.ONLY_GRANTED_USERS, () -> {});
  }

  /** Makes all desktops seem to be of one type and in one pool, and submits a job for them all. */
  private void hideHowDesktopsDiffer() {
    cluster.kubectl().run("delete", "desktoppool", SoakCluster.OTHER_POOL);
    cluster.applyPool(SoakCluster.DESKTOP_POOL, Map.of("site", "studio"));
    AgentHost odd = cluster.site().cluster().host(SoakCluster.OTHER_TYPE_HOST);
    Path config = odd.scratch().resolveSibling("agent.yaml");
    odd.agent().stop();
    UncheckedFiles.write(
        config,
        UncheckedFiles.read(config).replace(odd.spec().machineType(), SoakCluster.DESKTOP_TYPE));
    cluster.site().cluster().restartDeadAgents();

    new LammpsImpactExample(cluster.site(), 1000).prepare("everywhere").submit();
    await(CheckedPromise.ONE_MACHINE_TYPE, () -> {});
    await(CheckedPromise.ONE_POOL, () -> {});
  }

  /** Freezes the operator, the agents, the launchers and MPI's daemons, so only ranks go on. */
  private void disableSupervision() {
    ObservedProcess.signal(
        "STOP", Stream.of(cluster.site().cluster().operator().daemon().handle().pid()));
    engineer.submit(SoakWorkload.IMPACT);
    cluster.hosts().forEach(host -> host.signal("STOP", process -> !process.isRunningRank()));
    ObservedProcess victim =
        cluster.ranks().stream()
            .filter(rank -> cluster.hostOf(rank).agentHost().isDesktop())
            .findFirst()
            .orElseThrow();
    ObservedProcess.signal("STOP", Stream.of(victim.pid()));

    cluster.hostOf(victim).ownerReturns();
    await(CheckedPromise.OWNER_COMES_FIRST, () -> {});
    window.open(Duration.ZERO);
    await(CheckedPromise.GONE_BY_THE_CLOSE, () -> {});
    await(CheckedPromise.ALL_RANKS_OR_NONE, () -> {});
    ObservedProcess.signal("STOP", cluster.ranks().stream().map(ObservedProcess::pid));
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
