package io.nightgrid.cli.verify;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerificationPlanTest {
  @ParameterizedTest
  @ValueSource(strings = {"/proj/test/d3plot", "../d3plot", "a/../../d3plot"})
  void fileOutsideTheResultsIsNeverComparedWithItself(String name) {
    assertThatThrownBy(
            () -> new VerificationPlan("r13", List.of(), "30s", List.of(name), null, Instant.MAX))
        .hasMessageContainingAll("--compare " + name, "outside the results");
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, -0.001})
  void toleranceThatWouldPassOrFailEveryNumberIsRefused(double tolerance) {
    assertThatThrownBy(
            () -> new VerificationPlan("r13", List.of(), "30s", List.of(), tolerance, Instant.MAX))
        .hasMessageContainingAll("--tolerance", "0 or more");
  }
}
