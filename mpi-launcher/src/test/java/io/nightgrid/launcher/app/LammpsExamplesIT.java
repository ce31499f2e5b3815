package io.nightgrid.launcher.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lammps.LammpsInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Debian's examples, unedited: each is stopped, killed, and compared with a plain run. */
@Tag("solvers")
@Execution(ExecutionMode.CONCURRENT)
class LammpsExamplesIT {
  private static final Path EXAMPLES = Path.of("/usr/share/lammps/examples");

  @TempDir Path base;

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/lammps/examples.csv")
  void exampleResumes(String name, int hosts, long looks, double first, double overall)
      throws Exception {
    record(name, "wrong");
    Path input = EXAMPLES.resolve(name);
    try (var run = new InterruptedLammps(base, input.getParent(), input.getFileName().toString())) {
      List<String> outputs = run.runPlain(hosts);

      run.runInterrupted(looks, IntStream.range(0, hosts).map(host -> 1).toArray());

      var comparison = new LammpsComparison(run.plain, outputs, run.job.result(""));
      System.out.printf(
          "%s resumed at %s, and deviates by %.1e at first and %.1e overall.%n",
          name, run.resumedAt, comparison.first, comparison.overall);
      List<long[]> runs = runsOf(Files.readString(run.plain.resolve("log.lammps")));
      assertThat(run.resumedAt)
          .as("the steps of the resumes, which must be inside runs")
          .allMatch(step -> runs.stream().anyMatch(span -> span[0] < step && step < span[1]));
      comparison.assertWithin(first, overall);
    }
    record(name, "resumed");
  }

  /** Returns the first and the last step of each run. */
  private static List<long[]> runsOf(String log) {
    var runs = new ArrayList<long[]>();
    for (String table : log.split("(?=Per MPI rank memory)", -1)) {
      List<Long> steps =
          LammpsComparison.rowsOfLog("\n" + table).stream()
              .filter(row -> row.matches("\\d+( .*)?"))
              .map(row -> Long.valueOf(row.split(" ", 2)[0]))
              .toList();
      if (!steps.isEmpty()) {
        runs.add(new long[] {steps.get(0), steps.get(steps.size() - 1)});
      }
    }
    return runs;
  }

  /** Each has a state that no restart file holds, or draws numbers that a resume would repeat. */
  @ParameterizedTest
  @ValueSource(strings = {"KAPPA/in.heatflux", "MC/in.mc", "pour/in.pour", "prd/in.prd"})
  void exampleThatCannotResumeIsDeclined(String name) throws IOException {
    record(name, "wrong");

    assertThat(LammpsInput.read(EXAMPLES.resolve(name), List.of()).obstacle()).isPresent();

    record(name, "declined");
  }

  @Test
  void everyExampleIsAcceptedOrHasALineThatStandsInTheWay() throws IOException {
    List<LammpsInput> all;
    try (Stream<Path> files = Files.walk(EXAMPLES)) {
      all =
          files
              .filter(file -> file.getFileName().toString().startsWith("in."))
              .map(file -> LammpsInput.read(file, List.of()))
              .toList();
    }
    long accepted = all.stream().filter(LammpsInput::canBeReplayed).count();
    System.out.printf("The reader accepts %d of %d examples.%n", accepted, all.size());

    assertThat(accepted).isGreaterThan(70);
    assertThat(all.stream().flatMap(input -> input.obstacle().stream()))
        .hasSize(all.size() - (int) accepted)
        .allMatch(obstacle -> obstacle.location().file().startsWith(EXAMPLES));
  }

  private static void record(String name, String word) throws IOException {
    Path folder = Files.createDirectories(TestJob.CHECKOUT.resolve("target/solver-results"));
    Files.writeString(folder.resolve("lammps-" + name.replace('/', '-')), word + "\n");
  }
}
