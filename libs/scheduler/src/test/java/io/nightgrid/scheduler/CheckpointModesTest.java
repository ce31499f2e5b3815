package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static io.nightgrid.scheduler.TestSite.TIMING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.SolverRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The window has ten hours left, and each job but the last wants thirty. */
class CheckpointModesTest {
  private final TestSite site = new TestSite().desktops(1);

  @ParameterizedTest
  @CsvSource({"lammps, AUTO", "lammps, SELF", "shell, SELF"})
  void jobThatResumesStartsWithASlotBeforeTheClose(String solver, Mode mode) {
    site.submit(longJob().solver(solver).mode(mode)).startAll(NIGHT);

    assertThat(site.placement("long").terms().slot()).isNotNull();
    assertThat(site.placement("long").departure())
        .isEqualTo(new StopDeadlines(CLOSE.minus(TIMING.slotLength()), CLOSE));
  }

  @ParameterizedTest
  @CsvSource({
    "lammps, NONE, mode is None",
    "shell, NONE, mode is None",
    "shell, AUTO, mode to Self"
  })
  void jobThatCannotResumeWaitsAndSaysWhy(String solver, Mode mode, String why) {
    SchedulingDecision.Wait wait =
        site.submit(longJob().solver(solver).mode(mode)).waitOf("long", NIGHT);

    assertThat(wait.reason()).isEqualTo(WaitReason.WINDOW_TOO_SHORT);
    assertThat(wait.message()).contains("on dedicated hosts or within one window", why);
  }

  @Test
  void launchersFindingKeepsAJobToDedicatedHosts() {
    site.submit(longJob().foundUnableToCheckpoint("Line 7 has fix gcmc."));
    assertThat(site.waitOf("long", NIGHT).message()).endsWith("Line 7 has fix gcmc.");

    assertThat(site.dedicated("hpc-1", 4).start("long", NIGHT)).containsExactly("hpc-1");
  }

  @Test
  void jobOfAnInvalidSolverWaitsAndQuotesItsProblem() {
    site.solvers.put(
        "lammps",
        new SolverRules(SolverCapabilities.of("Custom", true), false, null, "Bad pattern."));

    assertThat(site.submit(longJob()).waitOf("long", NIGHT).message()).endsWith("Bad pattern.");
  }

  @Test
  void jobThatCannotResumeStartsIfItFitsTheWindow() {
    site.submit(TestJob.job("short", 4).minutes(60).mode(Mode.NONE)).startAll(NIGHT);

    assertThat(site.placement("short").terms().slot()).isNull();
  }

  private static TestJob longJob() {
    return TestJob.job("long", 4).minutes(30 * 60);
  }
}
