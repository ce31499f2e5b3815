package io.nightgrid.bridge.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.bridge.BridgeFixtures;
import io.nightgrid.bridge.RecordedCommands;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The answers here were written from IBM's reference. None was recorded from LSF. */
class LsfBatchSystemTest {
  private static final String BJOBS =
      """
      {"COMMAND":"bjobs","JOBS":4,"RECORDS":[
       {"JOBID":"70","JOBINDEX":"0","STAT":"RUN","USER":"ada","QUEUE":"nightgrid","START_TIME":"Jan 12 21:00","NREQ_SLOT":"8"},
       {"JOBID":"71","JOBINDEX":"0","STAT":"PEND","USER":"ada","PROJ_NAME":"crash","QUEUE":"main","SUBMIT_TIME":"Dec 30 08:05",
        "RUNTIMELIMIT":"600.0/hostA","NREQ_SLOT":"12","PEND_REASON":"Not enough job slot(s): 4 hosts;","EXCLUSIVE":"N"},
       {"JOBID":"72","JOBINDEX":"3","STAT":"PEND","QUEUE":"main","SUBMIT_TIME":"Jan  2 08:05","PEND_REASON":"Job dependency condition not satisfied;"},
       {"JOBID":"73","JOBINDEX":"0","STAT":"PSUSP","QUEUE":"nightgrid","COMBINED_RESREQ":"span[ptile=4]"}]}
      """;
  private static final String JOB_FILE =
      "#! /bin/sh\ntrap 'exit' 15\n# LSBATCH: User input\nnightgrid run mppdyna i=main.k\n\nExitStat=$?\nwait\n";

  private final RecordedCommands commands =
      new RecordedCommands(call -> call.contains("-script") ? JOB_FILE : BJOBS);
  private final LsfBatchSystem lsf =
      new LsfBatchSystem(
          commands, BridgeFixtures.CONFIG, Clock.fixed(BridgeFixtures.NOW, ZoneOffset.UTC));

  @Test
  void listingGivesEachJobsWaitSizeAndObstacle() {
    List<QueuedJob> jobs = lsf.jobs();

    assertThat(jobs).extracting(QueuedJob::id).containsExactly("70", "71", "72[3]", "73");
    assertThat(jobs.get(0).startAt()).isEqualTo("2027-01-12T21:00:00Z");
    assertThat(jobs.get(1).eligibleAt()).isEqualTo("2026-12-30T08:05:00Z");
    assertThat(jobs.get(1).size()).isEqualTo(new QueuedJob.Size(12, 0, Duration.ofHours(10)));
    assertThat(jobs.get(2).eligibleAt()).isNull();
    assertThat(jobs)
        .extracting(job -> job.obstacle() != null)
        .containsExactly(false, false, true, true);
    assertThat(lsf.script(jobs.get(1))).isEqualTo("nightgrid run mppdyna i=main.k\n\n");
  }

  @Test
  void heldJobIsSwitchedAndPutOnTopBeforeItIsResumed() {
    List<QueuedJob> jobs = lsf.jobs();
    lsf.moveToGateway(jobs.get(1));
    lsf.requeueHeld(jobs.get(0));
    lsf.handBack(jobs.get(3), jobs.get(1).place(), true, true);

    assertThat(commands.calls)
        .endsWith(
            "bswitch nightgrid 71", "brequeue -H 70", "bswitch main 73", "btop 73", "bresume 73");
  }

  @Test
  void allocationComesFromTheJobsVariables() {
    JobAllocation job =
        lsf.allocation(
                Map.of(
                    "LSB_JOBID",
                    "71",
                    "LSB_MCPU_HOSTS",
                    "a 8 b 4 ",
                    "LSB_JOBFILENAME",
                    "/h/.lsbatch/1798.71"))
            .orElseThrow();

    assertThat(job.key()).isEqualTo("lsf-1798.71");
    assertThat(job.ranks()).isEqualTo(12);
    assertThat(job.hosts().get().get(1).remoteCommand()).containsExactly("blaunch", "b");
  }
}
