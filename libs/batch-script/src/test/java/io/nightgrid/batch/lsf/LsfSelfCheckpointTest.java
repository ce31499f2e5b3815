package io.nightgrid.batch.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.batch.ScriptFixtures;
import io.nightgrid.batch.script.BatchScript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LsfSelfCheckpointTest {
  @ParameterizedTest
  @ValueSource(strings = {"-r -wa USR2", "-wa 'sigusr2' -wt 5 -rn -r"})
  void rerunnableScriptWithAWarningSignalSavesItself(String options) {
    assertThat(read(options).job().manifest().at("/spec/checkpoint"))
        .hasToString("{\"mode\":\"Self\",\"signal\":\"USR2\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-wa URG", "-r -wa URG -rn", "-k dir"})
  void signalWithoutRerunAndLsfsOwnCheckpointsOnlyGiveANote(String options) {
    BatchScript read = read(options);

    assertThat(read.job().manifest().path("spec").has("checkpoint")).isFalse();
    assertThat(read.notes()).isNotEmpty().allMatch(warning -> warning.contains("Ignored."));
  }

  @Test
  void signalThatCannotBeCaughtIsRefused() {
    assertThatThrownBy(() -> read("-r -wa KILL")).hasMessageContaining("USR1, USR2");
  }

  @Test
  void estimateAloneSetsNoLimitThatWouldEndALongRun() {
    var spec = read("-n 1 -We 0:10").job().manifest().path("spec");

    assertThat(spec.path("runTime").asText()).isEqualTo("10m");
    assertThat(spec.path("command").has("timeLimitSeconds")).isFalse();
  }

  private static BatchScript read(String options) {
    String script = "#BSUB " + options + "\n./solve\n";
    return ScriptFixtures.read("job.lsf", script);
  }
}
