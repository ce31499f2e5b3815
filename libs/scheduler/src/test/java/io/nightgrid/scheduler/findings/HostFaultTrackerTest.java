package io.nightgrid.scheduler.findings;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.AvoidedHosts;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.JobNeeds;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.plan.JobFindings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostFaultTrackerTest {
  private static final HostLack MOUNT = new HostLack(HostLack.Kind.FOLDER, "/proj");
  private final ReviewFixture site = new ReviewFixture();

  @Test
  void oneHostsWordKeepsOnlyTheJobsThatNeedTheThingOffItAndFailsNone() {
    site.job("a").misses(MOUNT, "ws-1").misses(MOUNT, "ws-1");
    site.job("at-home").folder = "/projects/a";
    site.job("of-another-team").namespace = "nvh";

    assertThat(site.hold("a")).isNull();
    assertThat(List.of("a", "b", "at-home", "of-another-team"))
        .filteredOn(name -> avoids(name, "ws-1"))
        .containsExactly("a", "b");
  }

  @Test
  void jobIsBlamedOnceASecondHostAgreesAndItsTypoNeverHoldsUpOthers() {
    var typo = new HostLack(HostLack.Kind.FOLDER, "/proj/typo");
    site.job("typo").misses(typo, "ws-1");
    assertThat(avoids("good", "ws-1")).isFalse();

    site.job("typo").misses(typo, "ws-2");

    assertThat(site.hold("typo").reason()).isEqualTo(WaitReason.MISSING_ON_HOSTS);
    assertThat(site.hold("typo").message()).contains("ws-1 and ws-2", "/proj/typo");
  }

  @Test
  void hostWhoseMessageIsQuotedIsOneOfTheTwoThatAreNamed() {
    site.job("a").misses(MOUNT, "ws-1").misses(MOUNT, "ws-2").misses(MOUNT, "ws-3");
    site.job("a").endOn("ws-3", TerminationReason.HOST_FAULTY);

    assertThat(site.hold("a").message())
        .isEqualTo("Both ws-1 and ws-3 lack the folder /proj. On ws-3: It went wrong.");
  }

  @Test
  void messageAboutAnotherHostOrCauseIsNotQuoted() {
    site.job("a").misses(MOUNT, "ws-1").misses(MOUNT, "ws-2");
    site.job("a").misses(new HostLack(HostLack.Kind.FILE_SERVER, "/proj"), "ws-3");
    site.job("a").endOn("ws-3", TerminationReason.HOST_FAULTY);
    assertThat(site.hold("a").message()).isEqualTo("Both ws-1 and ws-2 lack the folder /proj.");

    site.job("a").endOn("ws-2", TerminationReason.OWNER_RETURNED);

    assertThat(site.hold("a").message()).isEqualTo("Both ws-1 and ws-2 lack the folder /proj.");
  }

  @Test
  void twoBadHostsCannotFailAJobWhileOthersHaveLatelyUsedWhatTheyLack() {
    site.job("earlier").succeedOn("ws-9");
    site.now = site.now.plus(Duration.ofHours(23));
    site.job("a").misses(MOUNT, "ws-1").misses(MOUNT, "ws-2");
    assertThat(site.hold("a")).isNull();

    site.now = site.now.plus(Duration.ofHours(2));

    assertThat(site.hold("a")).isNotNull();
  }

  @Test
  void jobWhoseOwnFilesWereDeletedAfterAGoodRunIsBlamedAtItsThirdAttemptSince() {
    site.job("a").saveOn("ws-9");
    missOwnFiles("a", "ws-1");
    missOwnFiles("a", "ws-2");
    assertThat(site.hold("a")).isNull();

    missOwnFiles("a", "ws-3");

    assertThat(site.hold("a").message())
        .isEqualTo("Both ws-1 and ws-3 lack a file that the job needs. On ws-3: It went wrong.");
  }

  @Test
  void goodRunOutdatesTheReportsOnAJobsOwnFilesThatCameBeforeIt() {
    missOwnFiles("a", "ws-1");
    missOwnFiles("a", "ws-2");
    site.now = site.now.plusSeconds(1);
    site.job("a").saveOn("ws-9");

    List.of("ws-3", "ws-3", "ws-3").forEach(host -> missOwnFiles("a", host));

    assertThat(site.hold("a")).isNull();
  }

  @Test
  void hostsThatLackAMountNeverFailAJobThatHasLatelyUsedIt() {
    site.job("a").saveOn("ws-9");
    for (String host : List.of("ws-1", "ws-2", "ws-3", "ws-4")) {
      site.now = site.now.plusSeconds(1);
      site.job("a").misses(MOUNT, host).endOn(host, TerminationReason.HOST_FAULTY);
    }

    assertThat(site.hold("a")).isNull();
  }

  @Test
  void failingPreExecFailsItsJobAndHoldsUpNoJobOfAnotherSolver() {
    HostLack launcher = new JobNeeds("uid-a", null, "hooked", 4211).launcher();
    site.job("earlier").succeedOn("ws-9");
    site.job("a").misses(launcher, "ws-1");
    assertThat(avoids("b", "ws-1")).isFalse();

    site.job("a").misses(launcher, "ws-2");

    assertThat(site.hold("a").message()).contains("ws-1 and ws-2", "launcher", "Solver hooked");
  }

  @Test
  void fileServerThatIsDownFailsNoJob() {
    var server = new HostLack(HostLack.Kind.FILE_SERVER, "/proj");
    site.job("a").misses(server, "ws-1").misses(server, "ws-2");

    assertThat(site.hold("a")).isNull();
    assertThat(avoids("b", "ws-2")).isTrue();
  }

  @Test
  void hostIsTriedAgainAfterATimeThatDoublesUpToALimit() {
    var minutes = new ArrayList<Long>();
    for (int round = 0; round < 6; round++) {
      site.job("job-" + round).misses(new HostLack(HostLack.Kind.SOLVER, "dyna"), "ws-1");
      Instant retryAt = faults().get("ws-1").get(0).retryAt();
      minutes.add(Duration.between(site.now, retryAt).toMinutes());
      assertThat(avoids("b", "ws-1")).isTrue();
      site.now = retryAt;
      assertThat(avoids("b", "ws-1")).isFalse();
    }

    assertThat(minutes).containsExactly(4L, 8L, 16L, 32L, 64L, 64L);
  }

  @Test
  void faultEndsWithARestartOfTheAgentOrAGoodRun() {
    site.job("a").misses(MOUNT, "ws-1").misses(MOUNT, "ws-2");
    site.startIds.put("ws-1", "new");
    assertThat(faults()).containsOnlyKeys("ws-2");

    site.now = site.now.plusSeconds(1);
    site.job("b").succeedOn("ws-2");

    assertThat(faults()).isEmpty();
    assertThat(site.review().findings().avoided()).isEmpty();
  }

  @Test
  void nodeNamesNoProjectAndForgetsWhatOnlyACancelledJobMissed() {
    site.job("secret").misses(new HostLack(HostLack.Kind.FOLDER, "/proj/secret"), "ws-1");
    assertThat(faults().get("ws-1"))
        .map(JobFindings.Fault::lacks)
        .containsExactly("a folder in /proj");

    site.job("secret").in(JobPhase.CANCELLED);

    assertThat(faults()).isEmpty();
  }

  private void missOwnFiles(String name, String host) {
    site.now = site.now.plusSeconds(1);
    var files = new HostLack(HostLack.Kind.JOB_FILES, site.job(name).id().uid());
    site.job(name).misses(files, host).endOn(host, TerminationReason.HOST_FAULTY);
  }

  private Map<String, List<JobFindings.Fault>> faults() {
    return site.review().findings().hostFaults();
  }

  private boolean avoids(String name, String host) {
    var id = site.job(name).id();
    return site.review().findings().avoided().getOrDefault(id, AvoidedHosts.NONE).contains(host);
  }
}
