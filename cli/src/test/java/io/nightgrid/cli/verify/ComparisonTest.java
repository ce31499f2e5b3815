package io.nightgrid.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  @TempDir Path straight;
  @TempDir Path resumed;

  @Test
  void lastPlotFilesAreComparedThoughAResumeNumbersThemOtherwise() throws IOException {
    Files.writeString(straight.resolve("d3plot99"), "end");
    Files.writeString(resumed.resolve("d3plot99"), "before");
    Files.writeString(resumed.resolve("d3plot100"), "end");

    assertThat(Comparison.of(straight, resumed, List.of()).ok()).isTrue();
  }

  @Test
  void resultsThatDifferNameTheSettingsThatMakeThemRepeat() throws IOException {
    Files.writeString(straight.resolve("d3plot"), "end 1");
    Files.writeString(resumed.resolve("d3plot"), "end 2");

    Findings findings = Findings.of("r13", List.of(Comparison.of(straight, resumed, List.of())));

    assertThat(findings.ok()).isFalse();
    assertThat(findings.suspects())
        .containsExactly("spec.lsDyna.lstcReduce", "spec.pinMachineType");
  }

  @Test
  void runsMustEndAtTheSameCycle() throws IOException {
    Files.writeString(straight.resolve("mes0000"), " Problem cycle      =     16386\r\n");
    Files.writeString(resumed.resolve("mes0000"), " Problem cycle      =     16390\n");

    assertThat(Comparison.of(straight, resumed, List.of()).detail()).contains("16386", "16390");
  }

  @Test
  void nothingToCompareIsNoPass() {
    assertThat(Comparison.of(straight, resumed, List.of()).ok()).isFalse();
    assertThat(Comparison.of(straight, resumed, List.of("nodout")).detail()).contains("nodout");
  }
}
