package io.nightgrid.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.kubectl.ApiJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsComparisonTest {
  private static final String DYNA = "{'dialect':'LsDyna'}";
  private static final String LAMMPS = "{'dialect':'Lammps'}";
  private static final String CUSTOM =
      "{'dialect':'Custom','custom':{'checkpoint':{'files':'.*[.]cpt'}}}";

  @TempDir Path straight;
  @TempDir Path resumed;

  @Test
  void lastPlotFilesAreComparedThoughAResumeNumbersThemOtherwise() throws IOException {
    Files.writeString(straight.resolve("d3plot99"), "end");
    Files.writeString(resumed.resolve("d3plot99"), "before");
    Files.writeString(resumed.resolve("d3plot100"), "end");

    assertThat(check(DYNA).ok()).isTrue();
  }

  @Test
  void resultsThatDifferNameTheSettingsThatMakeThemRepeat() throws IOException {
    Files.writeString(straight.resolve("d3plot"), "end 1");
    Files.writeString(resumed.resolve("d3plot"), "end 2");

    VerificationReport findings = VerificationReport.of("r13", List.of(check(DYNA)));

    assertThat(findings.ok()).isFalse();
    assertThat(findings.suspects())
        .containsExactly("spec.lsDyna.lstcReduce", "spec.pinMachineType");
  }

  @Test
  void runsMustEndAtTheSameCycle() throws IOException {
    Files.writeString(straight.resolve("mes0000"), " Problem cycle      =     16386\r\n");
    Files.writeString(resumed.resolve("mes0000"), " Problem cycle      =     16390\n");

    assertThat(check(DYNA).detail()).contains("16386", "16390");
  }

  @Test
  void nothingToCompareIsNoPass() {
    assertThat(check(DYNA).ok()).isFalse();
    assertThat(check(DYNA, "nodout").detail()).contains("nodout");
  }

  @Test
  void historyThatGoesBackInTimeOrLacksATimeFails() throws IOException {
    write("d3plot", "end", "end");
    String time = " time...........................   %d.00000E-03\n";
    String whole = time.repeat(3).formatted(1, 2, 3);

    write("glstat", whole, time.repeat(4).formatted(1, 2, 2, 3));
    assertThat(check(DYNA).ok()).isTrue();
    write("glstat", whole, time.repeat(5).formatted(1, 2, 1, 2, 3));
    assertThat(check(DYNA).detail()).contains("a stretch twice");
    write("glstat", whole, time.repeat(2).formatted(1, 3));
    assertThat(check(DYNA).detail()).contains("lacks some times");
  }

  @Test
  void customOutputsAgreeWithinTheToleranceAndLogsAreLeftOut() throws IOException {
    write("md.log", "took 3 s", "took 4 s");
    write("md.cpt", "\0 Monday", "\0 Friday");
    write("md.xtc", "\0 frames", "\0 frames");
    write("U", "// Monday\n400\n(0.500000 1e-20)\n", "// Friday\n400\n(0.500001 0)\n");

    assertThat(check(CUSTOM))
        .isEqualTo(
            new VerificationReport.Check(
                "compare",
                true,
                """
                The same rows: U.
                Logs and checkpoints, not compared: md.cpt, md.log.
                The same bytes: md.xtc.
                Numbers differ most in U, by 2.0e-06 of its largest value."""));
  }

  @ParameterizedTest
  @CsvSource({
    "1 0.5|2 0.6, 1 0.5|2 0.7,       more than --tolerance",
    "1 0.5|2 0.6, 1 0.5,             fewer rows",
    "1 0.5|2 0.6, 1 0.5|2 0.6|2 0.6, more rows",
    "1 0.5,       1 nan,             its row 1"
  })
  void customOutputThatDiffersFails(String own, String other, String words) throws IOException {
    write("out", own.replace('|', '\n'), other.replace('|', '\n'));

    assertThat(check(CUSTOM).ok()).isFalse();
    assertThat(check(CUSTOM).detail()).contains(words, "spec.custom.checkpoint");
  }

  @Test
  void lammpsMayDifferInItsNumbersButNotInItsStepsOrFiles() throws IOException {
    write("log.lammps", "Step T\n0 1.5\n50 1.6\nLoop time of 3", "0 1.5\nresumed\n50 1.9\n");
    assertThat(check(LAMMPS).ok()).isTrue();

    Files.writeString(straight.resolve("dump.melt"), "1 0.5");
    assertThat(check(LAMMPS).detail()).contains("has no dump.melt");

    write("log.lammps", "0 1.5\n50 1.6\n", "0 1.5\n0 1.5\n");
    assertThat(check(LAMMPS).detail()).contains("log.lammps differs in its row 2");
  }

  @Test
  void solverThatTakesNoCheckpointsIsRefused() {
    assertThatThrownBy(() -> check("{'dialect':'Custom','custom':{}}"))
        .hasMessageContaining("takes no checkpoints");
  }

  private void write(String name, String own, String other) throws IOException {
    Files.writeString(straight.resolve(name), own);
    Files.writeString(resumed.resolve(name), other);
  }

  private VerificationReport.Check check(String spec, String... named) {
    var solver =
        SolverExpectations.of("s", SolverSpecView.of(ApiJson.read(spec.replace('\'', '"'))));
    return new ResultsComparison(straight, resumed, solver).check(List.of(named), null);
  }
}
