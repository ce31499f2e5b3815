package io.nightgrid.cli.queues;

import static io.nightgrid.cli.inventory.SampleSite.NOW;
import static io.nightgrid.cli.inventory.SampleSite.inventory;
import static io.nightgrid.cli.inventory.SampleSite.printed;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.batch.site.GridSiteConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueTableTest {
  private static final GridSiteConfig PLAIN = GridSiteConfig.fromEnvironment(Map.of());

  @Test
  void waitingJobsCountInTheQueueThatThePlannerChooses() {
    assertThat(printed(QueueTable.read(inventory(""), NOW)::print))
        .isEqualTo(
            """
            NAME PRIORITY STATE CPU TIME RUN TIME MAX JOBS RUNNING CORES WAITING SUSPENDED LONGEST WAIT JOBS/USER RANKS/USER
            grid-1nh 6 Closing in 3h 1h 2h - 1 1 0 0 - - -
            grid-1nd 4 Open 24h 36h - 1 4 2 0 10m - -
            grid-1nw 3 Closed 168h 240h 0 0 0 0 1 - - 48
            lnog 0 Missing - - - 0 0 1 0 24h - -
            """);
  }

  @Test
  void gridSeesOneQueueWithTheLongestOpenLimits() {
    GlueComputingElement glue = GlueComputingElement.read(inventory(""), PLAIN, NOW);

    // 14 cores are free on the dedicated host, and the pool has room for one more desktop.
    assertThat(printed(out -> glue.print("ce", out)))
        .startsWith(
            """
            dn: GlueCEUniqueID=ce,mds-vo-name=resource,o=grid
            GlueCEStateRunningJobs: 2
            GlueCEStateWaitingJobs: 3
            GlueCEStateTotalJobs: 6
            GlueCEStateFreeJobSlots: 18
            GlueCEStateEstimatedResponseTime: 600
            GlueCEStateWorstResponseTime: 600
            GlueCEStateStatus: Production
            GlueCEPolicyMaxCPUTime: 1440
            GlueCEPolicyMaxWallClockTime: 2160

            dn: GlueVOViewLocalID=atlas,GlueCEUniqueID=ce,mds-vo-name=resource,o=grid
            GlueVOViewLocalID: atlas
            GlueCEStateRunningJobs: 1
            GlueCEStateWaitingJobs: 0
            GlueCEStateTotalJobs: 1
            GlueCEStateFreeJobSlots: 18
            GlueCEStateEstimatedResponseTime: 0
            """);
    assertThat(glue.vos().get("cms")).containsEntry("GlueCEStateEstimatedResponseTime", 600L);
  }

  @Test
  void siteConfigChoosesTheQueuesTheFactorAndTheVos(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("grid.yaml"),
            "{queues: [grid_1nd], cpuTimeFactor: 8, vos: {lhcb: {namespace: grid}}}");

    GlueComputingElement glue =
        GlueComputingElement.read(
            inventory(""),
            GridSiteConfig.fromEnvironment(Map.of(GridSiteConfig.VARIABLE, config.toString())),
            NOW);

    assertThat(glue.queue())
        .containsEntry("GlueCEPolicyMaxCPUTime", 180L)
        .containsEntry("GlueCEStateRunningJobs", 1L);
    assertThat(glue.vos()).containsOnlyKeys("cms", "lhcb");
  }

  @Test
  void siteWhoseQueuesAreClosedOffersNothing() {
    String queues = "[{metadata: {name: grid-1nd}, spec: {closesAt: '2027-01-01T00:00:00Z'}}]";

    assertThat(GlueComputingElement.read(inventory(queues), PLAIN, NOW).queue())
        .containsEntry("GlueCEStateStatus", "Closed")
        .containsEntry("GlueCEStateFreeJobSlots", 0L)
        .containsEntry("GlueCEStateEstimatedResponseTime", 2_146_660_842L);
  }

  @Test
  void siteWithoutQueuesHasNoLimit() {
    assertThat(GlueComputingElement.read(inventory("[]"), PLAIN, NOW).queue())
        .containsEntry("GlueCEPolicyMaxWallClockTime", 999_999_999L);
  }
}
