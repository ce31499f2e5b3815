package io.nightgrid.bridge.plan;

import static io.nightgrid.bridge.BridgeFixtures.NOW;
import static io.nightgrid.bridge.BridgeFixtures.job;
import static io.nightgrid.bridge.system.QueuedJob.State.PENDING;
import static io.nightgrid.bridge.system.QueuedJob.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.bridge.BridgeFixtures;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.line.OptInScript;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.QueuedJob;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BridgePlanTest {
  private static final QueuedJob ON_GATEWAY = job("1", "nightgrid", RUNNING);
  private static final Loan BORROWED =
      Loan.of(ON_GATEWAY, job("1", "main", PENDING).place(), 0, NOW.minusSeconds(3600));
  private static final Loan STOPPING = BORROWED.stopping("why", NOW);
  private static final RunRequest.Work WORK =
      new RunRequest.Work("dyna", "/a", "main.k", List.of(), 8, "list", "022");

  private BridgeConfig config = BridgeFixtures.CONFIG;
  private FreeDesktops free = desktops(4);
  private Map<String, RunRequest> requests = Map.of();

  @Test
  void jobsThatOptedInAreBorrowedInOrderWhileDesktopsAreFree() {
    BridgePlan plan =
        plan(
            null,
            null,
            job("9", "main", PENDING),
            job("2", "other", PENDING),
            job("5", "main", PENDING),
            job("4", "main", PENDING),
            job("3", "main", PENDING));

    assertThat(plan.steps().keySet()).containsExactly("5", "4");
    assertThat(plan.passedOver()).containsOnly(Map.entry("3", "too few desktops are free"));
  }

  @Test
  void jobOnItsWayKeepsItsDesktopsAndCountsTowardTheLimit() {
    QueuedJob[] jobs = {ON_GATEWAY, job("2", "main", PENDING), job("3", "main", PENDING)};
    assertThat(plan(BORROWED, null, jobs).steps()).containsOnlyKeys("2");
    config = BridgeFixtures.config("maxJobs: 1");
    assertThat(plan(BORROWED, null, jobs).steps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"minWait: 2h", "users: [bo]", "accounts: [aero]", "stopMargin: 6h"})
  void configKeepsAJobAtHome(String setting) {
    config = BridgeFixtures.config(setting);
    assertThat(plan(null, null, job("1", "main", PENDING)).steps()).isEmpty();
  }

  @Test
  void handBackCheckpointsFirstAndRecordsEachStepBeforeTakingIt() {
    free = new FreeDesktops(List.of(), false);
    QueuedJob held = job("1", "nightgrid", PENDING);
    DesktopRun resting = run(DesktopRun.State.SUSPENDED, true, 3, null);

    assertThat(steps(BORROWED, run(DesktopRun.State.ON_HOSTS, false, 2, null), ON_GATEWAY))
        .containsExactly("set its comment to mine [nightgrid: on desktops]");
    assertThat(steps(BORROWED, run(DesktopRun.State.WAITING, false, 3, null), ON_GATEWAY))
        .containsExactly(
            "record it as STOPPING the desktops are no longer lent", "suspend its DynaJob");
    assertThat(steps(STOPPING, run(DesktopRun.State.ON_HOSTS, true, 2, null), ON_GATEWAY))
        .isEmpty();
    assertThat(steps(STOPPING, resting, ON_GATEWAY))
        .containsExactly("record it as REQUEUED why", "requeue and hold it");
    assertThat(steps(STOPPING.requeued(), resting, held))
        .startsWith("return it to the top of main")
        .endsWith("record it as RETURNED why");
  }

  @Test
  void moveOrReleaseThatDidNotLastIsRepeated() {
    QueuedJob atHome = job("1", "main", PENDING);
    QueuedJob held = job("1", "main", QueuedJob.State.REQUEUE_HELD);

    assertThat(steps(Loan.of(atHome, atHome.place(), 0, NOW), null, atHome))
        .containsExactly("move it to the gateway");
    assertThat(plan(STOPPING.returned(NOW, NOW), null, held).steps().get("1"))
        .contains(new BridgeStep.HandBack(held, atHome.place(), true, false));
  }

  @Test
  void solverThatEndsDuringAHandBackIsNotRequeued() {
    assertThat(steps(STOPPING, run(DesktopRun.State.ENDED, true, 3, 0), ON_GATEWAY))
        .containsExactly("set its comment to mine [nightgrid: ended on desktops]");
  }

  @Test
  void faultOfTheDesktopsSendsTheJobHomeWithoutPuttingItOnTop() {
    DesktopRun failed = run(DesktopRun.State.ENDED, false, 0, null);

    assertThat(steps(BORROWED, failed, ON_GATEWAY)).endsWith("requeue and hold it");
    assertThat(steps(STOPPING.requeued(), failed, job("1", "nightgrid", PENDING)))
        .startsWith("return it to its place in main");
    assertThat(steps(STOPPING.returned(NOW, NOW), failed, job("1", "main", PENDING))).isEmpty();
  }

  @Test
  void requestMakesADynaJobUnlessItsEarlierWorkIsInAnother() {
    requests = Map.of("1", new RunRequest(1, "1", "0123abcd", null, WORK, null));
    assertThat(steps(BORROWED, null, ON_GATEWAY)).containsExactly("create its DynaJob");
    requests = Map.of("1", new RunRequest(1, "1", "0123abcd", "gone", WORK, null));
    assertThat(steps(BORROWED, null, ON_GATEWAY)).endsWith("requeue and hold it");
  }

  @Test
  void dynaJobRunsOnlyOnceTheScriptKnowsItsStore() {
    var made =
        new DesktopRun(
            "1",
            "batch-1-0123abcd",
            "uid",
            "",
            DesktopRun.State.SUSPENDED,
            true,
            NOW,
            null,
            0,
            null,
            "",
            "");

    requests = Map.of("1", new RunRequest(1, "1", "0123abcd", null, WORK, null));
    assertThat(steps(BORROWED, made, ON_GATEWAY)).isEmpty();
    requests = Map.of("1", new RunRequest(1, "1", "0123abcd", "uid", WORK, null));
    assertThat(steps(BORROWED, made, ON_GATEWAY)).containsExactly("resume its DynaJob");
  }

  @Test
  void outageSendsAJobHomeOnceItsDesktopsHaveLeftOrItsTimeLimitIsNear() {
    DesktopRun running = run(DesktopRun.State.ON_HOSTS, false, 1, null);

    assertThat(duringOutage(running, 599)).isEmpty();
    assertThat(duringOutage(running, 600)).endsWith("requeue and hold it");
    assertThat(duringOutage(run(DesktopRun.State.WAITING, false, 0, null), 0))
        .containsExactly(
            "record it as REQUEUED Nightgrid's server does not answer", "requeue and hold it");
    assertThat(duringOutage(run(DesktopRun.State.ENDED, false, 1, 0), 600))
        .doesNotContain("requeue and hold it");
    config = BridgeFixtures.config("stopMargin: 9h");
    assertThat(duringOutage(running, 0)).endsWith("requeue and hold it");
  }

  @Test
  void dynaJobOfAJobThatWentHomeDuringAnOutageIsSuspendedAfterIt() {
    assertThat(
            steps(
                STOPPING.returned(NOW, NOW),
                run(DesktopRun.State.WAITING, false, 1, null),
                job("1", "main", PENDING)))
        .containsExactly("suspend its DynaJob");
  }

  private List<String> duringOutage(DesktopRun run, int seconds) {
    BridgeSnapshot last = snapshot(BORROWED, run, ON_GATEWAY);
    return describe(
        BridgePlan.of(
            config,
            last.duringOutage(config, NOW.plusSeconds(seconds), last.jobs(), last.loans())));
  }

  @Test
  void jobThatHasEndedIsForgotten() {
    assertThat(steps(BORROWED, run(DesktopRun.State.ON_HOSTS, false, 1, null)))
        .containsExactly("delete its DynaJob", "forget it");
  }

  private static FreeDesktops desktops(int count) {
    return new FreeDesktops(
        List.of(
            new FreeDesktops.Group(
                "studio", Collections.nCopies(count, new FreeDesktops.Desktop(4, 0, 4)), 9)),
        true);
  }

  private static DesktopRun run(
      DesktopRun.State state, boolean suspend, int checkpoint, Integer exitCode) {
    return new DesktopRun(
        "1",
        "batch-1-0123abcd",
        "uid",
        ON_GATEWAY.startId(),
        state,
        suspend,
        NOW,
        NOW.plusSeconds(600),
        checkpoint,
        exitCode,
        "",
        "");
  }

  private List<String> steps(Loan loan, DesktopRun run, QueuedJob... jobs) {
    return describe(plan(loan, run, jobs));
  }

  private static List<String> describe(BridgePlan plan) {
    return plan.steps().getOrDefault("1", List.of()).stream().map(BridgeStep::describe).toList();
  }

  private BridgePlan plan(Loan loan, DesktopRun run, QueuedJob... queue) {
    return BridgePlan.of(config, snapshot(loan, run, queue));
  }

  /** Every job but number 9 has opted in. */
  private BridgeSnapshot snapshot(Loan loan, DesktopRun run, QueuedJob... queue) {
    var jobs = new LinkedHashMap<String, QueuedJob>();
    var scripts = new HashMap<String, OptInScript>();
    for (QueuedJob job : queue) {
      jobs.put(job.id(), job);
      scripts.put(
          job.id(),
          OptInScript.read((job.id().equals("9") ? "" : "nightgrid run ") + "mppdyna i=main.k"));
    }
    return new BridgeSnapshot(
        NOW,
        jobs,
        loan == null ? Map.of() : Map.of("1", loan),
        run == null ? Map.of() : Map.of("1", run),
        requests,
        scripts,
        BridgeFixtures.SOLVERS,
        free);
  }
}
