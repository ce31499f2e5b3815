package io.nightgrid.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.demo.SlurmDemoScenario;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bridge between a real Slurm and the local cluster. Both start once, for all these tests. */
@Tag("slurm")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SlurmBridgeIT {
  private static final String CREATE = "kubectl create .*";

  /** The bridge's writes in one night, in their order. */
  private static final List<String> STEPS =
      List.of(
          "kubectl apply .* BORROWED",
          "scontrol update .*partition=nightgrid.*",
          CREATE,
          "kubectl patch .*suspend.:false.*",
          "kubectl apply .* STOPPING",
          "kubectl patch .*suspend.:true.*",
          "kubectl apply .* REQUEUED",
          "scontrol requeuehold .*",
          "scontrol update .*partition=main.*",
          "scontrol release .*",
          "kubectl apply .* RETURNED");

  private static ProcessSandbox sandbox;
  private static BridgedSite site;
  private static LocalSlurm slurm;
  private static BridgeWriteGate gate;

  private String dayShift;
  private String bystander;

  @BeforeAll
  static void startSite() {
    sandbox = ProcessSandbox.create("slurm");
    site = BridgedSite.start(sandbox);
    slurm = site.slurm();
    gate = new BridgeWriteGate(site, sandbox);
    CountingJob.installSolver(site, sandbox);
  }

  @AfterAll
  static void stopSite() {
    sandbox.close();
  }

  @AfterEach
  void noOtherJobWasTouched() {
    gate.clear();
    Stream.of(slurm.controller(), slurm.gateway(), site.controlPlane().apiServer())
        .forEach(BackgroundProcess::start);
    site.controlPlane().awaitReady();
    String seen = bystander == null ? "" : slurm.show(bystander, "%P %y %k");
    slurm.run("scancel", "--user=nobody");
    slurm.run("scancel", "--user=bin");
    site.bridge().start();
    site.nightgrid().keepWindowClosed();
    site.awaitNothingLeft();
    Poller.until("the queue is empty", () -> slurm.run("squeue", "--noheader").isEmpty());
    List<String> steps = gate.takeSteps();
    assertThat(steps).noneMatch(step -> step.startsWith(BridgeWriteGate.FAILURE));
    if (bystander != null) {
      assertThat(seen).isEqualTo("main 0 (null)");
      assertThat(steps)
          .noneMatch(
              step ->
                  step.matches(
                      ".*(job=|Incomplete |release )(%s|%s)( .*)?".formatted(dayShift, bystander)));
    }
  }

  @Test
  @Order(1)
  void jobIsBorrowedHandedBackAndEndsWithTheBytesOfAnUnbrokenRun() {
    SlurmDemoScenario.run(site, System.out);
  }

  @Test
  @Order(2)
  void jobsThatEndOnDesktopsGiveSlurmTheirOwnExitCodes() {
    fillCluster(Map.of());
    CountingJob good = CountingJob.submit(site, "good", "");
    CountingJob bad = CountingJob.submit(site, "bad", "");
    CountingJob array = CountingJob.submit(site, "array", "--array=1-2");
    String afterOk = site.sbatch(bad.folder(), "--dependency=afterok:" + bad.id() + " --wrap=true");
    String afterNotOk =
        site.sbatch(bad.folder(), "--dependency=afternotok:" + bad.id() + " --wrap=true");
    Poller.until(
        "the dry run explains",
        () ->
            nightgrid("bridge", "--dry-run").contains("Job " + bad.id() + " stays: no pool lends"));
    assertThat(nightgrid("bridge", "--dry-run"))
        .contains("Job " + array.id() + "_[1-2] stays: it is part of an array");
    assertThat(nightgrid("doctor")).contains("ok    the batch system").doesNotContain("FAIL");

    site.nightgrid().openWindow();
    good.awaitCountingOnDesktops();
    bad.awaitCountingOnDesktops();
    assertThat(
            site.shell(
                    site.folder("stranger"),
                    "sbatch --wait --partition=nightgrid --chdir=../good ../good/job.sh")
                .exitCode())
        .isEqualTo(1);
    assertNobodyBorrowsAsAnother(good);
    bad.letEnd(7);
    good.assertCompletesOnce();

    assertThat(good.output()).contains("counting from 0 as nobody");
    assertThat(slurm.awaitEnd(bad.id())).isEqualTo("FAILED|7:0");
    assertThat(bad.folder().resolve("counted")).isNotEmptyFile();
    assertThat(slurm.show(array.id(), "%T %P")).isEqualTo("PENDING main");
    slurm.run("scancel", array.id(), dayShift);
    assertThat(slurm.awaitEnd(afterNotOk)).isEqualTo("COMPLETED|0:0");
    slurm.await(afterOk, "%r", "DependencyNeverSatisfied");
    assertThat(site.metric("borrowed_total")).isEqualTo(3);
  }

  @Test
  @Order(5)
  void jobThatStartsWhileItIsBeingBorrowedRunsOnItsNodes() {
    dayShift = site.fillCluster();
    CountingJob job = CountingJob.submit(site, "race", "--nodes=2 --ntasks-per-node=1");
    var raced =
        gate.atNext(
            "before scontrol update .*partition=nightgrid.*",
            () -> {
              slurm.run("scancel", dayShift);
              slurm.await(job.id(), "%T", "RUNNING");
            });
    site.nightgrid().openWindow();
    Poller.until("the job has started", raced::isDone);
    site.awaitNothingLeft();

    assertThat(slurm.show(job.id(), "%T %P %D %k")).isEqualTo("RUNNING main 2 (null)");
    job.assertCompletesOnce();
  }

  @Test
  @Order(6)
  void cancelledJobsStayCancelledAtEveryStage() {
    fillCluster(Map.of());
    List<CountingJob> jobs =
        Stream.of("borrowed", "leaving", "held", "back")
            .map(name -> CountingJob.submit(site, name, ""))
            .toList();
    site.nightgrid().openWindow();
    jobs.subList(0, 3).forEach(CountingJob::awaitCountingOnDesktops);
    assertThat(slurm.show(jobs.get(3).id(), "%T %P")).isEqualTo("PENDING main");
    slurm.run("scancel", jobs.get(0).id());
    jobs.get(3).awaitCountingOnDesktops();
    gate.atEach(
        "before scontrol requeuehold Incomplete %s|after scontrol requeuehold Incomplete %s"
            .formatted(jobs.get(1).id(), jobs.get(2).id()),
        step -> slurm.run("scancel", step.replaceFirst(".* ", "")));
    site.nightgrid().keepWindowClosed();
    jobs.get(3).awaitHandedBack();
    slurm.run("scancel", jobs.get(3).id());
    site.awaitNothingLeft();

    for (CountingJob job : jobs) {
      slurm.await(job.id(), "%T", "CANCELLED");
      assertThat(job.starts()).isEqualTo(1);
    }
  }

  @Test
  @Order(7)
  void timeLimitCostsNoJobItsWorkEvenWhileTheBridgeIsDown() {
    fillCluster(Map.of("stopMargin", "5m"));
    CountingJob handedBack = CountingJob.submit(site, "limit", "--time=60");
    CountingJob alone = CountingJob.submit(site, "alone", "--time=60");
    CountingJob endless = CountingJob.submit(site, "endless", "--time=60", "sleep infinity");
    site.nightgrid().openWindow();
    Stream.of(handedBack, alone, endless).forEach(CountingJob::awaitCountingOnDesktops);
    endless.letEnd(0);
    Poller.until("its next line runs", () -> Files.exists(endless.folder().resolve("done")));
    setTimeLimit(endless, 1);
    setTimeLimit(handedBack, 5);
    handedBack.awaitHandedBack();
    assertThat(handedBack.output()).contains("its time limit is near");

    site.bridge().kill();
    String[] used = slurm.show(alone.id(), "%M").split(":", -1);
    setTimeLimit(alone, Integer.parseInt(used[0]) + (Integer.parseInt(used[1]) < 20 ? 1 : 2));
    slurm.await(alone.id(), "%T %P", "PENDING nightgrid");
    setTimeLimit(alone, 60);
    site.nightgrid().keepWindowClosed();
    site.bridge().start();
    alone.awaitHandedBack();
    slurm.run("scancel", dayShift);

    handedBack.assertResumesOnce();
    alone.assertResumesOnce();
    assertThat(slurm.awaitEnd(endless.id())).startsWith("TIMEOUT");
    assertThat(endless.starts()).isEqualTo(1);
  }

  @Test
  @Order(8)
  void jobGoesBackAndResumesWhileTheApiServerStaysDown() {
    fillCluster(Map.of("startTimeout", "40s"));
    CountingJob job = CountingJob.submit(site, "outage", "");
    site.nightgrid().openWindow();
    job.awaitCountingOnDesktops();
    Instant closes = site.nightgrid().closeWindowIn(Duration.ofSeconds(40));
    Poller.until(
        "the gang knows when to leave",
        () ->
            !Instant.parse(site.dynaJobs().get(0).getStatus().attempt().goneBy()).isAfter(closes));
    site.awaitPass();
    site.controlPlane().apiServer().kill();
    slurm.await(job.id(), "%T %P %y %k", "PENDING main -\\d{10} .*server does not answer.*");
    slurm.run("scancel", dayShift);
    slurm.await(job.id(), "%T %k", "RUNNING .*resumed on the cluster, 40% done.*");

    job.assertResumesOnce();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bridge", "slurmctld", "api-server"})
  @Order(4)
  void jobResumesOnceThoughAPartIsKilledAtEachStep(String name) {
    fillCluster(Map.of());
    BackgroundProcess part =
        switch (name) {
          case "bridge" -> site.bridge();
          case "slurmctld" -> slurm.controller();
          default -> site.controlPlane().apiServer();
        };
    CountingJob job = CountingJob.submit(site, "killed-" + name, "");
    var kills = new KillsAtEachStep(site, gate, part);
    site.nightgrid().openWindow();
    kills.runUntil("the job counts", () -> job.starts() > 0);
    site.nightgrid().keepWindowClosed();
    kills.runUntil("the job is back", () -> kills.hasPassed(".*RETURNED") && waitsAtHome(job));
    kills.runUntil("the cluster is free", () -> slurm.attempt("scancel", dayShift).exitCode() == 0);
    kills.runUntil(
        "the bridge has forgotten the job", () -> kills.hasPassed(".*delete .*configmap/.*"));
    gate.clear();
    part.start();

    job.assertResumesOnce();
    assertThat(STEPS).allMatch(step -> kills.hasPassed("after " + step));
  }

  /** The gateway's end is the bridge's and the script's too, so each step takes a night. */
  @Test
  @Order(3)
  void jobKeepsItsWorkAndItsShapeThoughTheGatewayIsKilledAtEachStep() {
    fillCluster(Map.of("retryAfter", "1s"));
    CountingJob job = CountingJob.submit(site, "nights", "--ntasks=2 --ntasks-per-node=1");
    // The DynaJob is made once, so that step must be the first night's.
    for (String step : Stream.concat(Stream.of(CREATE), STEPS.stream()).distinct().toList()) {
      long starts = job.starts();
      var killed =
          gate.atNext(
              "after " + step,
              () -> {
                site.bridge().kill();
                slurm.killGateway();
              });
      site.nightgrid().openWindow();
      Poller.until("the job counts", () -> killed.isDone() || job.starts() > starts);
      site.nightgrid().keepWindowClosed();
      Poller.until("the gateway is killed after " + step, killed::isDone);
      slurm.gateway().start();
      site.bridge().start();
      Poller.until(
          "the job is back after " + step,
          () -> site.loanOf(job.id()).contains("RETURNED") && waitsAtHome(job));
    }
    slurm.run("scancel", dayShift);
    slurm.await(job.id(), "%T %P %D %C", "RUNNING main 2 2");

    job.assertResumesOnce();
  }

  @Test
  @Order(9)
  void passOverTenThousandWaitingJobsMakesAFixedNumberOfCalls() {
    fillCluster(Map.of());
    site.bridge().kill();
    CountingJob first = CountingJob.submit(site, "first", "");
    site.shell(
            site.folder("crowd"),
            "echo '#!/bin/sh' >job.sh; yes job.sh | head -n 10000 | xargs -n 1 -P 2 sbatch --quiet")
        .orFail();
    site.bridge().start();
    site.awaitPass();
    site.nightgrid().openWindow();
    first.awaitCountingOnDesktops();
    first.assertCompletesOnce();

    double calls = site.metric("batch_calls_total");
    double passes = site.metric("passes_total") + site.metric("failed_passes_total") + 1;
    // A pass lists once and reads 50 scripts. The one job costs a move, its ids and comments.
    assertThat(calls).isLessThanOrEqualTo(passes * 51 + 10);
    assertThat(slurm.run("squeue", "--noheader", "--states=pending", "--format=%i").lines())
        .hasSizeGreaterThan(10_000);
    System.out.printf(
        "%.0f calls in %.0f passes. The last took %.1f s.%n",
        calls, passes, site.metric("pass_duration_seconds"));
    slurm.run("scancel", "--user=nobody", "--state=pending", "--name=job.sh");
  }

  /** The account "bin" is no engineer, and the namespace is not granted its id. */
  private static void assertNobodyBorrowsAsAnother(CountingJob victim) {
    var stranger = new LocalJobUser(2, 2);
    Path folder = site.folder("ungranted");
    UncheckedFiles.writePublic(folder.resolve("input"), folder + "\n");
    stranger.own(folder);
    String posing =
        "SLURM_JOB_ID=%s SLURM_JOB_PARTITION=nightgrid nightgrid run count input"
            .formatted(victim.id());
    assertThat(site.shell(stranger, folder, posing).output())
        .contains("Job %s is not bin's.".formatted(victim.id()));

    String job =
        site.shell(stranger, folder, "sbatch --parsable --wrap='nightgrid run count input'")
            .orFail();
    slurm.await(job, "%T %P %k", "PENDING main .*handed back.*is not granted.*");
    slurm.run("scancel", job);
    assertThat(folder.resolve("starts")).doesNotExist();
  }

  private static boolean waitsAtHome(CountingJob job) {
    return slurm.show(job.id(), "%T %P %r").matches("PENDING main (Resources|Priority|None)");
  }

  private static void setTimeLimit(CountingJob job, int minutes) {
    slurm.run("scontrol", "update", "job=" + job.id(), "timelimit=" + minutes);
  }

  private void fillCluster(Map<String, String> settings) {
    site.bridge().kill();
    site.configure(settings);
    site.bridge().start();
    dayShift = site.fillCluster();
    bystander =
        site.sbatch(
            site.folder("bystander"), "--ntasks=4 --wrap='true # nightgrid run count input'");
  }

  private static String nightgrid(String... arguments) {
    return ForegroundProcess.run(site.bridgeCommand(arguments).toArray(String[]::new)).output();
  }
}
