package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the ends that hosts cause mean for a job. */
class HostCausesTest {
  private final JobFixture job = new JobFixture();

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SETUP_FAILED")
  void eachEvictionKeepsItsOwnReason(EvictionReason eviction) {
    job.running().end(null, eviction);

    assertThat(ApiValueFormat.of(job.terminationReason())).isEqualTo(eviction.reason());
  }

  @Test
  void gangThatCheckpointsForABusyOwnerIsBookedSoThoughTheLeaderEndsFirst() {
    var saved = JobFixture.outcome(AttemptOutcome.Kind.STOPPED, JobFixture.checkpoint(1, 1));
    job.running().pod(0, ObservedGangPod.Phase.SUCCEEDED, null, saved);
    job.step();
    job.pod(1, ObservedGangPod.Phase.SUCCEEDED, EvictionReason.OWNER_BUSY, null);
    job.step();

    assertThat(job.terminationReason()).isEqualTo(TerminationReason.OWNER_BUSY);
    assertThat(job.state.lastEnded().orElseThrow().savedUpTo()).isEqualTo("step 1");
    assertThat(job.state.retry().notBefore()).isNull();
  }

  @Test
  void shortAttemptsInARowBackOffEverLongerAndNeverSuspendTheJob() {
    var minutes = new ArrayList<Long>();
    for (int attempt = 0; attempt < 8; attempt++) {
      job.running().end(null, EvictionReason.OWNER_BUSY);
      Instant until = Objects.requireNonNullElse(job.state.retry().notBefore(), job.now);
      minutes.add(Duration.between(job.now, until).toMinutes());
    }
    job.running().after(Duration.ofHours(1));
    job.end(null, EvictionReason.OWNER_BUSY);

    assertThat(minutes).containsExactly(0L, 2L, 4L, 8L, 16L, 32L, 32L, 32L);
    assertThat(job.state.retry().notBefore()).isNull();
    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);
  }

  @Test
  void jobThatIsKilledForMemoryThreeTimesRestsAndNamesTheRemedy() {
    for (int attempt = 0; attempt < 3; attempt++) {
      job.running().end(null, EvictionReason.OUT_OF_MEMORY);
    }

    assertThat(job.state.phase()).isEqualTo(JobPhase.SUSPENDED);
    assertThat(job.state.message()).contains("ws-1", "spec.requires.memoryPerRank");
  }

  @Test
  void podsThatAreReportedEndedWithNoOutcomeRequeueTheJobAtOnce() {
    job.running().end(null, null);

    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);
    assertThat(job.state.retry().requeuedAt()).isEqualTo(job.now);
  }

  @Test
  void attemptsOnAFaultyHostCostTheJobNothing() {
    job.rerunnable = false;
    for (int attempt = 0; attempt < 5; attempt++) {
      job.running().after(Duration.ofSeconds(5));
      job.end(lacking(1, "/proj"), null);
    }

    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);
    assertThat(job.state.retry().fruitlessAttempts()).isZero();
    assertThat(job.state.work().accounting().used()).isEqualTo(JobTimeUsed.NONE);
    assertThat(job.state.lastEnded().orElseThrow().end().host()).isEqualTo("ws-1");
    assertThat(job.state.markers().hostFaults())
        .containsExactly(
            new HostFaultReport(
                "ws-1", new HostLack(HostLack.Kind.FOLDER, "/proj"), job.now, 5, "start-1", true));
  }

  @ParameterizedTest
  @CsvSource({"/proj/crash, FOLDER", "/home, JOB_FILES", "/pro, JOB_FILES", ", JOB_FILES"})
  void reportCanNameOnlyTheJobsOwnPath(@Nullable String path, HostLack.Kind kind) {
    job.running().end(lacking(0, path), null);

    assertThat(job.state.markers().hostFaults())
        .singleElement()
        .matches(report -> report.lack().kind() == kind && !report.othersHadIt());
  }

  @Test
  void launcherThatDoesNotStartIsItsHostsFault() {
    job.place();
    job.end(null, EvictionReason.SETUP_FAILED);

    assertThat(job.state.retry().fruitlessAttempts()).isZero();
    assertThat(job.state.markers().hostFaults())
        .map(HostFaultReport::lack)
        .containsExactly(
            new HostLack(HostLack.Kind.LAUNCHER, "4211 with Solver " + job.state.work().solver()));
  }

  @Test
  void jobThatIsBlamedFailsAndClearsItsHosts() {
    job.running().end(lacking(0, "/proj"), null);
    job.decision = new SchedulingDecision.Wait(WaitReason.MISSING_ON_HOSTS, "Both lack it.");
    job.step();

    assertThat(job.state.phase()).isEqualTo(JobPhase.FAILED);
    assertThat(job.state.markers().hostFaults()).isEmpty();
  }

  @Test
  void jobThatMayNotBeRerunIsRequeuedOnlyUntilItHasBegun() {
    job.rerunnable = false;
    job.place();
    job.end(null, EvictionReason.OWNER_RETURNED);
    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);

    job.running().end(null, EvictionReason.OWNER_RETURNED);

    assertThat(job.state.phase()).isEqualTo(JobPhase.FAILED);
    assertThat(job.state.reason()).isEqualTo("NotRerunnable");
    assertThat(job.state.message()).contains("The owner of ws-1 came back.", "retry front");
  }

  private static AttemptOutcome lacking(int host, @Nullable String path) {
    var fault = new HostFault(HostFault.Missing.FOLDER, List.of(host, 99), path);
    return new AttemptOutcome(
        AttemptOutcome.VERSION,
        AttemptOutcome.Kind.INTERRUPTED,
        "No folder.",
        null,
        null,
        null,
        null,
        null,
        List.of(fault));
  }
}
