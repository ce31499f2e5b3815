package io.nightgrid.bridge.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.bridge.BridgeFixtures;
import io.nightgrid.bridge.RecordedCommands;
import io.nightgrid.bridge.system.BatchCommands;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmBatchSystemTest {
  /** The fields are as Slurm 22.05 prints them. The first comment tries to pass for a row. */
  private static final String ROWS =
      """
      3|ada|(null)|main|PENDING|Priority|900|0|1798744827|N/A|1-02:30:00|4|2|2|1|2|1|1|(null)||(null)|N/A|N/A|N/A|OK|1G|cpu=4,mem=2G,node=2,billing=4|a
      9 root main|
      4|ada|(null)|main|PENDING|Dependency|1|0|N/A|N/A|UNLIMITED|1|1|0|1|1|1|1|(null)||(null)|N/A|N/A|N/A|NO|0|cpu=1,mem=4000M,node=1|(null)|
      """;

  private final RecordedCommands commands =
      new RecordedCommands(
          call -> call.contains("--sort") ? RecordedCommands.squeueAnswer(call, ROWS) : "100 5 \n");
  private final SlurmBatchSystem slurm = new SlurmBatchSystem(commands, BridgeFixtures.CONFIG);
  private final QueuePlace home = new QueuePlace("main", 900, 0, 2, 2, 2, 2);

  @Test
  void listingGivesEachJobsSizePlaceAndObstacle() {
    List<QueuedJob> jobs = slurm.jobs();

    assertThat(jobs).extracting(QueuedJob::id).containsExactly("3", "4");
    assertThat(jobs.get(0).size())
        .isEqualTo(new QueuedJob.Size(4, 512L << 20, Duration.ofMinutes(1590)));
    assertThat(jobs.get(0).place()).isEqualTo(home);
    assertThat(jobs.get(0).obstacle()).isNull();
    assertThat(jobs.get(1).size()).isEqualTo(new QueuedJob.Size(1, 0, null));
    assertThat(jobs.get(1).eligibleAt()).isNull();
    assertThat(jobs.get(1).obstacle()).contains("exclusive");
  }

  @Test
  void jobThatGivesOnlyItsTasksPerNodeIsFittedToTheGateway() {
    var noNodes =
        new RecordedCommands(
            call -> RecordedCommands.squeueAnswer(call, ROWS.replace("node=2", "node=1")));
    var batch = new SlurmBatchSystem(noNodes, BridgeFixtures.CONFIG);

    batch.moveToGateway(batch.job("3").orElseThrow());

    assertThat(noNodes.calls)
        .endsWith("scontrol update job=3 partition=nightgrid numnodes=1-1 taskspernode=4");
  }

  @Test
  void usersOwnFiltersDoNotReachAQuery() {
    var command = new ArrayList<>(List.of("env", "SINFO_PARTITION=main", "SQUEUE_STATES=PD"));
    command.addAll(SlurmQuery.of("printenv"));

    assertThat(BatchCommands.ON_PATH.run(command))
        .doesNotContain("SINFO_PARTITION", "SQUEUE_STATES");
  }

  @ParameterizedTest
  @CsvSource({"idle~,true", "mixed-,true", "allocated+,true", "idle*,false", "drained,false"})
  void gatewayIsUpUnlessItsNodeCannotTakeJobs(String state, boolean isUp) {
    var sinfo = new RecordedCommands(call -> "main up idle\nnightgrid up " + state);

    List<String> problems = new SlurmBatchSystem(sinfo, BridgeFixtures.CONFIG).problems();

    assertThat(problems.stream().noneMatch(it -> it.contains("no node that is up")))
        .isEqualTo(isUp);
  }

  @Test
  void listingThatIsCutShortIsRefused() {
    var cut = new RecordedCommands(call -> RecordedCommands.squeueAnswer(call, "3|ada|"));

    assertThatThrownBy(new SlurmBatchSystem(cut, BridgeFixtures.CONFIG)::jobs)
        .hasMessageContaining("can't be read");
  }

  @Test
  void jobThatGainedNothingGetsItsShapeAndItsOldPriorityBack() {
    slurm.handBack(
        BridgeFixtures.job("3", "nightgrid", QueuedJob.State.PENDING), home, true, false);

    assertThat(commands.calls)
        .startsWith(
            "scontrol update job=3 partition=main numnodes=2-2 taskspernode=2 mincpusnode=2 starttime=now",
            "scontrol release 3")
        .endsWith("scontrol update job=3 nice=-795");
  }

  @Test
  void jobThatNeverLeftIsNotTouched() {
    slurm.handBack(BridgeFixtures.job("3", "main", QueuedJob.State.PENDING), home, false, false);

    assertThat(commands.calls).isEmpty();
  }
}
