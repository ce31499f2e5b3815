package io.nightgrid.launcher.app;

import static io.nightgrid.launcher.app.InterruptedLammps.INPUTS;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.order.JobOrder.Checkpointing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LAMMPS inputs that know nothing of Nightgrid, stopped once and killed once. */
class LammpsResumeIT {
  @TempDir Path base;
  @AutoClose private InterruptedLammps run;

  private TestJob prepare(String input) throws Exception {
    run = new InterruptedLammps(base, INPUTS, input);
    run.addCommon(INPUTS.resolve("crystal.in"));
    return run.job;
  }

  @Test
  void rampEndsWhereItWouldHave() throws Exception {
    TestJob job = prepare("ramp.in");

    run.runInterrupted(1500, 1);

    assertThat(run.resumedAt).allSatisfy(step -> assertThat(step).isBetween(10_000L, 40_000L));
    assertThat(job.result("log.lammps")).content().containsOnlyOnce("\nRESULT length 7.3734\n");
    assertThat(job.folder.resolve("ramp.in")).hasSameBinaryContentAs(INPUTS.resolve("ramp.in"));
  }

  @Test
  void haltOfTheInputEndsItsRun() throws Exception {
    TestJob job = prepare("halt.in");

    run.runInterrupted(800, 1);

    assertThat(run.resumedAt).allSatisfy(step -> assertThat(step).isBetween(5_000L, 20_000L));
    assertThat(job.result("log.lammps")).content().containsOnlyOnce("\nRESULT ended at 25000\n");
  }

  @Test
  void outputsHoldEveryRowOnce() throws Exception {
    TestJob job = prepare("outputs.in");

    run.runInterrupted(15, 1);

    assertThat(run.resumedAt).allSatisfy(step -> assertThat(step).isBetween(10_000L, 40_000L));
    String[] frames = Files.readString(job.result("frames.dump")).split("ITEM: TIMESTEP\n", -1);
    assertThat(steps(List.of(frames))).isEqualTo(every(1000, 0));
    assertThat(steps(Files.readAllLines(job.result("temp.avg")))).isEqualTo(every(1000, 1000));
    assertThat(steps(Files.readAllLines(job.result("steps.txt")))).isEqualTo(every(500, 0));
    assertThat(steps(LammpsComparison.rowsOfLog(Files.readString(job.result("own.log")))))
        .isEqualTo(every(1000, 0));
    assertThat(job.result("final.restart")).isNotEmptyFile();
  }

  @Test
  void loopOfStagesOnTwoHostsLeavesWhatAPlainRunLeaves() throws Exception {
    TestJob job = prepare("stages.in");
    List<String> outputs = run.runPlain(2);

    run.runInterrupted(55, 1, 1);

    new LammpsComparison(run.plain, outputs, job.result("")).assertWithin(1e-4, 1e-3);
  }

  @Test
  void comparisonNoticesASettingThatAResumeDrops() throws Exception {
    TestJob job = prepare("flat.in");
    List<String> outputs = run.runPlain(1);
    run.dropFromReplay("dimension");

    run.runInterrupted(10, 1);

    var comparison = new LammpsComparison(run.plain, outputs, job.result(""));
    assertThatThrownBy(() -> comparison.assertWithin(1e-3, 1))
        .hasMessageContaining("the first row that differs");
  }

  @Test
  void runWithNoCheckpointIsThePlainRunByteForByteAndCanBeExtendedByADeck() throws Exception {
    TestJob job = prepare("stages.in");
    List<String> outputs = run.runPlain(1);

    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(outputs.stream().filter(name -> name.matches(".*\\.(dump|txt|xyz|profile)")))
        .hasSizeGreaterThan(10)
        .allSatisfy(
            name -> assertThat(job.result(name)).hasSameBinaryContentAs(run.plain.resolve(name)));

    job.write("more.in", "read_restart stage-0.6.a\nrun 10\nprint $(step) file end\n");
    job.restartAs("longer", "more.in");
    job.start(1).get(0).awaitEnd(FINISHED);
    assertThat(job.result("end")).hasContent("360");
  }

  @Test
  void inputWithAnObstacleRunsAsWrittenAndSaysWhy() throws Exception {
    TestJob job = prepare("flat.in");
    job.write(
        "flat.in", "# mine\nshell touch made\n" + Files.readString(INPUTS.resolve("flat.in")));

    assertThat(job.start(1).get(0).awaitEnd(FINISHED).whyNoCheckpoint())
        .isEqualTo("flat.in:2: shell touch is not known to resume safely.");
    assertThat(job.result("log.lammps")).content().contains("# mine\n");
  }

  @Test
  void modeNoneRunsTheInputAsWritten() throws Exception {
    TestJob job = prepare("flat.in");
    job.write("flat.in", "# mine\n" + Files.readString(INPUTS.resolve("flat.in")));
    job.checkpointing = new Checkpointing(Checkpointing.Mode.NONE, "TERM");

    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.result("log.lammps")).content().contains("# mine\n");
  }

  @Test
  void errorInARunIsReportedAndLoggedWithTheCommandAsWritten() throws Exception {
    TestJob job = prepare("flat.in");
    job.write("flat.in", Files.readString(INPUTS.resolve("flat.in")) + "run many\n");

    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).endsWith("Last command: run many");
    assertThat(job.result("log.lammps")).content().contains("Loop time", "ERROR");
  }

  private static List<Long> steps(List<String> rows) {
    return rows.stream()
        .map(row -> row.split("\\s", 2)[0])
        .filter(word -> word.matches("\\d+"))
        .map(Long::valueOf)
        .toList();
  }

  private static List<Long> every(long steps, long first) {
    return LongStream.iterate(first, step -> step <= 50_000, step -> step + steps).boxed().toList();
  }
}
