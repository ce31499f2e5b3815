package io.nightgrid.batch.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.TranslatedJob;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LsfSelfCheckpointTest {
  @ParameterizedTest
  @ValueSource(strings = {"-r -wa USR2", "-wa 'sigusr2' -wt 5 -rn -r"})
  void rerunnableScriptWithAWarningSignalSavesItself(String options) {
    assertThat(read(options).job().at("/spec/checkpoint"))
        .hasToString("{\"mode\":\"Self\",\"signal\":\"USR2\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-r", "-wa URG", "-r -wa URG -rn"})
  void eitherOptionAloneOnlyWarns(String options) {
    TranslatedJob read = read(options);

    assertThat(read.job().path("spec").has("checkpoint")).isFalse();
    assertThat(read.warnings()).isNotEmpty().allMatch(warning -> warning.contains("Ignored."));
  }

  @Test
  void signalThatCannotBeCaughtAndLsfsOwnCheckpointsAreRefused() {
    assertThatThrownBy(() -> read("-r -wa KILL")).hasMessageContaining("USR1, USR2");
    assertThatThrownBy(() -> read("-k dir")).hasMessageContaining("-r and -wa SIGNAL");
  }

  private static TranslatedJob read(String options) {
    String script = "#BSUB " + options + "\n./solve\n";
    return LsfScriptReader.read(
        "job.lsf", script, Path.of("/home/ann"), List.of(), SiteFixtures.DEFAULT);
  }
}
