package io.nightgrid.bridge.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.bridge.BridgeFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BridgeConfigTest {
  @Test
  void shippedFileShowsTheDefaultsHoweverItIsSaved() throws IOException {
    String shipped = Files.readString(Path.of("src/main/config/bridge.yaml"));
    BridgeConfig least =
        BridgeConfig.parse("f", "Partitions: main\nSOLVERS: /shared/nightgrid/solvers.json");

    assertThat(BridgeConfig.parse("f", shipped)).isEqualTo(least);
    assertThat(BridgeConfig.parse("f", "\uFEFF" + shipped.replace("\n", "\r\n"))).isEqualTo(least);
  }

  @Test
  void emptyFileIsToldWhatItLacks() {
    assertThatThrownBy(() -> BridgeConfig.parse("f", "# Nothing yet.\n"))
        .hasMessageContaining("solvers can't be");
  }

  @Test
  void namesThatLookLikeNumbersStayAsTyped() {
    BridgeConfig config = BridgeFixtures.config("accounts: [0123, 4.10, 1_000, 12e3, no]");

    assertThat(config.accounts()).containsExactly("0123", "4.10", "1_000", "12e3", "no");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "minWait: soon|such as 90s",
        "maxjob: 3|no setting [maxjob]",
        "gateway: main|without the gateway's",
        "PARTITIONS: other|twice",
        "users: [|not valid YAML",
        "interval: 0s|such as 90s"
      })
  void mistakeIsNamedWithItsRemedy(String line, String words) {
    assertThatThrownBy(() -> BridgeFixtures.config(line))
        .hasMessageContaining("bridge.yaml")
        .hasMessageContaining(words);
  }
}
