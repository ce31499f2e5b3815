package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.CLOSE;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Cluster.TIMING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.StopDeadlines;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The window has ten hours left, and each job but the last wants thirty. */
class CheckpointModesTest {
  private final Cluster cluster = new Cluster().desktops(1);

  @ParameterizedTest
  @CsvSource({"lammps, AUTO", "lammps, SELF", "shell, SELF"})
  void jobThatResumesStartsWithASlotBeforeTheClose(String solver, Mode mode) {
    cluster.submit(longJob().solver(solver).mode(mode)).startAll(NIGHT);

    assertThat(cluster.placement("long").terms().slot()).isNotNull();
    assertThat(cluster.placement("long").departure())
        .isEqualTo(new StopDeadlines(CLOSE.minus(TIMING.slotLength()), CLOSE));
  }

  @ParameterizedTest
  @CsvSource({
    "lammps, NONE, mode is None",
    "shell, NONE, mode is None",
    "shell, AUTO, mode to Self"
  })
  void jobThatCannotResumeWaitsAndSaysWhy(String solver, Mode mode, String why) {
    Verdict.Wait wait = cluster.submit(longJob().solver(solver).mode(mode)).waitOf("long", NIGHT);

    assertThat(wait.reason()).isEqualTo(WaitReason.WINDOW_TOO_SHORT);
    assertThat(wait.message()).contains("on dedicated hosts or within one window", why);
  }

  @Test
  void launchersFindingKeepsAJobToDedicatedHosts() {
    cluster.submit(longJob().foundUnableToCheckpoint("Line 7 has fix gcmc."));
    assertThat(cluster.waitOf("long", NIGHT).message()).endsWith("Line 7 has fix gcmc.");

    assertThat(cluster.dedicated("hpc-1", 4).start("long", NIGHT)).containsExactly("hpc-1");
  }

  @Test
  void jobOfAnInvalidSolverWaitsAndQuotesItsProblem() {
    cluster.solvers.put(
        "lammps",
        new SolverRules(SolverCapabilities.of("Custom", true), false, null, "Bad pattern."));

    assertThat(cluster.submit(longJob()).waitOf("long", NIGHT).message()).endsWith("Bad pattern.");
  }

  @Test
  void jobThatCannotResumeStartsIfItFitsTheWindow() {
    cluster.submit(Order.job("short", 4).minutes(60).mode(Mode.NONE)).startAll(NIGHT);

    assertThat(cluster.placement("short").terms().slot()).isNull();
  }

  private static Order longJob() {
    return Order.job("long", 4).minutes(30 * 60);
  }
}
