package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.LICENSE_DENIED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which an LS-DYNA run can end before its time, and what it then leaves. */
class LsDynaEndsIT {
  @TempDir Path base;
  @AutoClose private TestJob job;
  private LsDynaStandIn solver;

  @BeforeEach
  void compileTheSolver() throws Exception {
    job = new TestJob(base);
    solver = new LsDynaStandIn(job);
  }

  @Test
  void timeHistoriesOfAKilledRunHoldEachRowOnce() throws Exception {
    String deck = LsDynaStandIn.deck(1000, "*DATABASE_GLSTAT", "0.008");
    job.write("main.k", deck);
    job.checkpoint = new CheckpointOrder(Duration.ofMillis(300), Duration.ofMinutes(2), null);
    // Several rows are written between each dump and the moment at which it is taken.
    solver.gate().behave("CYCLE_MS", 30).set("settleTime", "1s");
    List<LauncherProcess> first = job.start(1, 1);
    first.get(0).awaitProgress(now -> now.latest() != null && now.latest().number() > 2);
    first.get(0).kill();
    first.get(1).awaitEnd(INTERRUPTED);

    solver.behave("CYCLE_MS", 0).openGate();
    job.checkpoint = new CheckpointOrder(Duration.ofHours(1), Duration.ofMinutes(2), null);

    assertThat(job.start(2).get(0).awaitEnd(FINISHED).restored()).isNotNull();
    Path plain = solver.reference(2, deck).getParent();
    for (String name : List.of("glstat", "binout0001", "d3plot")) {
      assertThat(job.result(name)).hasSameTextualContentAs(plain.resolve(name));
    }
    assertThat(job.result("").toFile().list()).noneMatch(name -> name.contains(".attempt-"));
  }

  @Test
  void runThatLosesItsLicenseWaitsThoughItsDeckHasACriterionAndThenResumes() throws Exception {
    job.write("main.k", "*KEYWORD\n*CONTROL_TERMINATION\n0.1,5000\n*END\n");
    solver.gate();
    LauncherProcess first = job.start(1).get(0);
    first.awaitProgress(now -> now.percentDone() != null && now.percentDone() > 80);
    first.terminate();
    String position = first.awaitEnd(STOPPED).latest().position();

    solver.behave("LOSE_LICENSE", 99);
    assertThat(job.start(1).get(0).awaitEnd(LICENSE_DENIED).message()).contains("premature");

    solver.behave("LOSE_LICENSE", -1).openGate();
    assertThat(job.start(1).get(0).awaitEnd(FINISHED).restored().position()).isEqualTo(position);
  }

  @Test
  void runThatEndsNormallyBeforeItsTimeForNoReasonOfItsDeckFails() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(100));
    solver.behave("LOSE_LICENSE", 50).set("licenseDeniedText", List.of());

    assertThat(job.start(1).get(0).awaitEnd(FAILED).message())
        .contains("ended early, at time 5.0000E-02", "no criterion");
  }

  @Test
  void runThatTheLicenseServerHasQueuedGivesItsHostsBack() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(100));
    Path queue = TestJob.open(Files.createFile(solver.beside("queue")));
    solver.behave("QUEUE", queue);
    String list =
        """
        #!/bin/sh
        echo 'No programs running'
        echo '                     Queued Programs'
        echo "  nobody  $(cat "${0%/*}/queue")@$(uname -n) MPPDYNA   Wed Oct 20 10:00     1"
        """;
    TestJob.open(Files.writeString(solver.beside("lstc_qrun"), list));

    assertThat(job.start(1).get(0).awaitEnd(LICENSE_DENIED).message()).contains("has queued");
    assertThat(solver.beside("released")).content().startsWith(Files.readString(queue) + "@");
  }

  @Test
  void jobDoesNotResumeWithAnotherBuildOfAModule() throws Exception {
    Path module = Files.writeString(TestJob.open(base.resolve("umat")).resolve("foam.so"), "one");
    job.write("main.k", LsDynaStandIn.deck(20, "*MODULE_LOAD", "foam", module.toString()));
    solver.gate();
    LauncherProcess first = job.start(1).get(0);
    first.awaitProgress(now -> now.percentDone() != null);
    first.terminate();
    first.awaitEnd(STOPPED);

    Files.writeString(module, "two");

    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("foam.so", "*MODULE_LOAD");
  }

  @Test
  void deckThatIsAllowedToTurnDumpsOffSaysThatItCannotCheckpoint() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(20, "*CONTROL_MPP_IO_NODUMP"));
    solver.gate().set("refuseNoDump", false);

    LauncherProcess leader = job.start(1).get(0);
    leader.awaitProgress(now -> now.percentDone() != null);
    leader.terminate();

    String why = leader.awaitEnd(STOPPED).whyNoCheckpoint();

    assertThat(why).contains("main.k:4", "NODUMP");
  }
}
