package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestJob.job;
import static io.nightgrid.scheduler.TestJob.script;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.explain.PlanExplainer;
import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanExplainerTest {
  private static final Instant OPENS = Instant.parse("2027-01-12T19:00:00Z");

  private final TestSite site = new TestSite();

  @Test
  void hostsAreCountedDownToTheRequirementThatBlocks() {
    site.desktops(4).dedicated("hpc", 8);
    var suitable = new SchedulableHost.Traits(0, "rhel9", List.of("Abaqus"), null);
    site.traits("ws-1", suitable).traits("ws-2", suitable);
    site.traits("ws-3", new SchedulableHost.Traits(0, "rhel9", List.of(), null));
    var requirements = new HostRequirements(1, "RHEL9", Set.of("abaqus"), 0, Map.of(), null);
    site.submit(
        "a",
        new JobResourceRequest(12, 0, 0, Set.of(SchedulableHost.Role.DESKTOP), requirements, 0));

    JobExplanation answer = why("a", NIGHT);

    assertThat(answer.requirements())
        .containsExactly(
            new JobExplanation.Requirement("in Nightgrid", 5, 16, false),
            new JobExplanation.Requirement("that are desktops", 4, 16, false),
            new JobExplanation.Requirement("with OS RHEL9", 3, 12, false),
            new JobExplanation.Requirement("with software abaqus", 2, 8, true));
    assertThat(answer.reason()).isEqualTo("NoSuitableHosts");
    assertThat(answer.earliestStart()).isNull();
  }

  @Test
  void byDayTheWindowBlocksAndEachJobStartsWhenThoseAheadAreDone() throws WireFormatException {
    site.desktops(3).unfit("ws-1");
    site.submit(job("a", 12).minutes(600)).submit(job("b", 12).minutes(120));
    site.submit(job("c", 12)).submit(job("d", 12));

    JobExplanation first = why("a", DAY);

    assertThat(JobExplanation.parse(VersionedJson.write(first))).isEqualTo(first);
    assertThat(last(first))
        .isEqualTo(new JobExplanation.Requirement("inside an open window", 0, 0, true));
    assertThat(first.earliestStart()).isEqualTo(OPENS);
    assertThat(why("b", DAY).earliestStart()).isEqualTo(OPENS.plus(Duration.ofHours(10)));
    assertThat(why("c", DAY).earliestStart()).isEqualTo(OPENS.plus(Duration.ofHours(25)));
    assertThat(why("c", DAY).place()).isEqualTo(new JobExplanation.QueuePosition(3, 4, null));
    assertThat(why("d", DAY).earliestStart()).isNull();
    assertThat(why("d", DAY).forecast()).contains("spec.runTime");
  }

  @Test
  void noMoreHostsCountThanAGangMayHave() {
    site.desktops(257).submit("a", 1028);

    assertThat(last(why("a", NIGHT)))
        .isEqualTo(new JobExplanation.Requirement("in Nightgrid", 257, 1024, true));
  }

  @Test
  void atNightAnOwnerOrThePoolsSizeBlocks() {
    site.desktops(3).unfit("ws-1").submit("a", 12);
    assertThat(last(why("a", NIGHT)))
        .isEqualTo(new JobExplanation.Requirement("idle and fit", 2, 8, true));

    site.size(1);
    assertThat(last(why("a", NIGHT)))
        .isEqualTo(new JobExplanation.Requirement("in Nightgrid", 3, 4, true));
  }

  @Test
  void runningJobsBlockTheFirstAndItsReservationTheSecond() {
    site.dedicated("hpc", 8).submit(job("running", 6).minutes(20)).start("running", DAY);
    site.submit(job("wide", 8).minutes(60)).submit(script("narrow", 2).minutes(90));

    JobExplanation wide = why("wide", DAY);
    JobExplanation narrow = why("narrow", DAY);

    assertThat(last(wide))
        .isEqualTo(new JobExplanation.Requirement("with room beside what runs", 1, 2, true));
    assertThat(wide.earliestStart()).isEqualTo(DAY.plus(Duration.ofMinutes(20)));
    assertThat(last(narrow))
        .isEqualTo(new JobExplanation.Requirement("not kept for jobs ahead", 0, 0, true));
    assertThat(narrow.earliestStart()).isEqualTo(DAY.plus(Duration.ofMinutes(80)));
    assertThat(why("running", DAY).message()).isEqualTo("From its status.");
  }

  @Test
  void jobThatNoHostWouldHelpHasNoPlaceAndOneWithHostsStartsNow() {
    site.dedicated("hpc", 8).submit(job("lost", 1).solver("nastran")).submit("next", 1);

    assertThat(why("lost", DAY).place()).isNull();
    assertThat(why("lost", DAY).reason()).isEqualTo("SolverMissing");
    assertThat(why("next", DAY).earliestStart()).isEqualTo(DAY);
    assertThat(why("next", DAY).requirements()).noneMatch(JobExplanation.Requirement::blocks);
  }

  @Test
  void desktopNamesAllThatKeepsItFromBeingLent() {
    site.desktops(4).size(1).unfit("ws-1").dedicated("hpc", 8).lost.add("ws-4");

    DesktopExplanation byDay = site.explain(DAY).desktop("ws-1");
    assertThat(byDay.message()).startsWith("Window nights is closed. Its owner is using it");
    assertThat(byDay.nextOpening()).isEqualTo(OPENS);

    PlanExplainer atNight = site.explain(NIGHT);
    assertThat(atNight.desktop("ws-2").lent()).isTrue();
    assertThat(atNight.desktop("ws-2").checks()).allMatch(DesktopExplanation.Check::passes);
    assertThat(atNight.desktop("ws-3").message()).startsWith("Its pool lends at most 1");
    assertThat(atNight.desktop("ws-4").message()).startsWith("It doesn't answer");
    assertThat(atNight.desktop("hpc").message()).contains("not a desktop");
  }

  private JobExplanation why(String name, Instant now) {
    return site.explain(now).job(TestSite.id(name), 1, "Pending", "Stored", "From its status.");
  }

  private static JobExplanation.Requirement last(JobExplanation answer) {
    return answer.requirements().get(answer.requirements().size() - 1);
  }
}
