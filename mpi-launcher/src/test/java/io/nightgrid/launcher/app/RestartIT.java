package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.AttemptProgress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that start from another's last dump, with a stand-in for LS-DYNA. */
class RestartIT {
  @TempDir Path base;

  @Test
  void runThatIsExtendedAndStoppedOnTheWayEndsAsOneOfThatLengthDoes() throws Exception {
    try (var job = new TestJob(base)) {
      var solver = new LsDynaStandIn(job);
      job.write("main.k", LsDynaStandIn.deck(20));
      job.start(2).get(0).awaitEnd(FINISHED);
      Path shortPlot = job.result("d3plot");

      job.restartAs("longer", "to 50 é.k");
      assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("by 2 ranks");
      assertThat(job.start(2).get(0).awaitEnd(FAILED).message()).contains("no restart deck");

      job.write("to 50 é.k", LsDynaStandIn.deck(50));
      solver.gate();
      LauncherProcess first = job.start(1, 1).get(0);
      AttemptProgress nearEnd =
          first.awaitProgress(now -> now.percentDone() != null && now.percentDone() > 70);
      first.terminate();
      first.awaitEnd(STOPPED);
      assertThat(nearEnd.percentDone()).isEqualTo(80);
      assertThat(first.log()).contains("from the dump of job impact, at cycle 20");

      // From its own checkpoint on, the job needs neither the other job nor the deck.
      job.restartFrom = new JobOrder.RestartFrom("impact", null, "to 50 é.k");
      Files.delete(job.folder.resolve("to 50 é.k"));
      solver.openGate();
      job.start(2).get(0).awaitEnd(FINISHED);

      assertThat(job.result("d3plot"))
          .hasSameBinaryContentAs(solver.reference(2, LsDynaStandIn.deck(50)));
      assertThat(job.result("mes0000.2")).content().contains("r=d3dump01", "i=nightgrid.restart.k");
      assertThat(job.result("mes0000")).content().doesNotContain("i=");
      // Two states at the plot interval, and the one that closes a run.
      assertThat(Files.readAllLines(shortPlot)).hasSize(3);
    }
  }
}
