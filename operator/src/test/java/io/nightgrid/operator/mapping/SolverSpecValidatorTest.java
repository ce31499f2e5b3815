package io.nightgrid.operator.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.operator.Samples;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SolverSpecValidatorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{checkpoint: {files: '*.cpt'}} | spec.custom.checkpoint.files is not a regular expression",
        "{rankFiles: 'processor([0-9]+/.*'} | spec.custom.rankFiles is not a regular expression",
        "{rankFiles: 'processor.*'} | spec.custom.rankFiles has no group"
      })
  void patternThatCannotServeIsNamed(String custom, String problem) {
    assertThat(problemOf(custom).orElseThrow()).startsWith(problem);
  }

  @Test
  void soundPatternsPass() {
    assertThat(problemOf("{rankFiles: 'processor([0-9]+)/.*', checkpoint: {files: '.*[.]cpt'}}"))
        .isEmpty();
  }

  private static Optional<String> problemOf(String custom) {
    return SolverSpecValidator.problem(
        Samples.read("dialect: Custom\ncustom: " + custom, SolverSpec.class));
  }
}
