package io.nightgrid.launcher.dialect.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.storage.checkpoint.SolverDump;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LsDynaDialectTest {
  @TempDir Path scratch;
  private Path workDir;
  private Dialect dialect;
  private DumpProtocol dumps;

  @BeforeEach
  void makeDialect() throws Exception {
    makeDialect(JobOrder.Checkpointing.AUTO);
  }

  private void makeDialect(JobOrder.Checkpointing checkpointing) throws Exception {
    var storage = new JobOrder.Storage("/", null);
    var job =
        new JobOrder(
            "front",
            "uid",
            1,
            1,
            1,
            storage,
            "main.k",
            List.of(),
            Map.of(),
            0,
            null,
            List.of(),
            0,
            null,
            List.of(),
            Map.of(),
            checkpointing,
            JobOrder.Submission.UNKNOWN);
    var solver =
        new SolverOrder("r13", "LsDyna", "/dyna", null, Map.of(), List.of(), List.of(), null, null);
    var order = new RunOrder(1, null, job, solver, null, null, null, null);
    var layout = RunDirectoryLayout.of(order, scratch);
    workDir = Files.createDirectories(layout.workDir());
    dialect = new LsDynaDialect(order, layout);
    dumps = dialect.dumps().orElseThrow();
  }

  @Test
  void runThatObeysTheFirstOfTwoStopSwitchesHasNotFinished() throws Exception {
    dumps.request(true);
    Files.delete(workDir.resolve("d3kil"));
    dumps.request(true);

    assertThat(normalEnd()).isEqualTo(Kind.STOPPED);
  }

  @Test
  void runThatEndsBeforeTheStopSwitchCouldBeSentHasNotStopped() throws Exception {
    dumps.request(false);
    dumps.request(true);

    assertThat(normalEnd()).isEqualTo(Kind.FAILED);
  }

  @Test
  void lastFullDumpIsAResultAlsoOfAJobThatTakesNoCheckpoints() throws Exception {
    makeDialect(new JobOrder.Checkpointing(JobOrder.Checkpointing.Mode.NONE, "TERM"));
    Files.writeString(workDir.resolve("d3full01"), "earlier");
    Files.writeString(workDir.resolve("d3full02"), "last");

    dialect.collectOutputs();

    assertThat(dumps.isDumpFile("d3full01")).isTrue();
    assertThat(dumps.isDumpFile("d3full02")).isFalse();
  }

  @Test
  void checkpointThatIsTakenAsTheSolverEndsSparesItsLastFullDump() throws Exception {
    Files.writeString(workDir.resolve("d3dump01.0000"), "asked for");
    Files.writeString(workDir.resolve("d3full01"), "asked for");
    dumps.listDumpFiles();
    Files.writeString(workDir.resolve("d3full02"), "last");

    dumps.claim(new SolverDump("d3dump01", "cycle 1"));

    assertThat(workDir.resolve("d3full01")).doesNotExist();
    assertThat(workDir.resolve("d3full02")).hasContent("last");
  }

  private Kind normalEnd() {
    dialect.onOutputLine(" N o r m a l    t e r m i n a t i o n");
    var rank = new SolverExit.Rank(0, "ws-0", 0, Duration.ZERO);
    return dialect.classifyExit(new SolverExit(0, 1, List.of(rank), "", List.of())).kind();
  }
}
