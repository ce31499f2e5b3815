package io.nightgrid.batch.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.SiteFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridSiteConfigReaderTest {
  @TempDir Path folder;

  @Test
  void emptyFileIsAsGoodAsNone() {
    assertThat(SiteFixtures.of(folder, "# nothing yet\n")).isEqualTo(SiteFixtures.DEFAULT);
    assertThat(SiteFixtures.DEFAULT.cpuTimeFactor()).isEqualTo(1);
    assertThat(SiteFixtures.DEFAULT.si00PerCpuFactor()).isEqualTo(1000);
    assertThat(SiteFixtures.DEFAULT.allowsQueue("anything")).isTrue();
  }

  @Test
  void exampleSavedOnWindowsWithOtherCapitalsIsTheSame() throws IOException {
    String text = Files.readString(SiteFixtures.EXAMPLE).replace("cpuTime", "CPUtime");

    assertThat(SiteFixtures.of(folder, "\uFEFF" + text.replace("\n", " \r\n\r\n")))
        .isEqualTo(SiteFixtures.read(SiteFixtures.EXAMPLE));
  }

  @Test
  void voTakesWhatItLacksFromTheTop() {
    GridSiteConfig site =
        SiteFixtures.of(
            folder, "namespace: grid\ngroup: 5\nvos: {Atlas: {user: 7}}\nos: {SL: 7.10}");

    assertThat(site.accountOf("ATLAS")).isEqualTo(new GridSiteConfig.Account("grid", 7, 5, null));
    assertThat(site.accountOf("other"))
        .isEqualTo(new GridSiteConfig.Account("grid", null, 5, null));
    assertThat(site.os()).containsEntry("sl", "7.10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpuFactor: 8                 | cpuTimeFactor
          cpuTimeFactor: 2,5           | such as 8 or 2.5
          cpuTimeFactor: 0.0           | above 0
          version: 2                   | the version that this release reads
          solver: other                | given twice
          queues: a, b                 | one name
          user: 0                      | above 0
          user: 9999999999             | above 0
          units: {memory: MiB}         | KB, MB, GB or TB
          vos: [atlas]                 | no list of settings
          vos: {atlas: {uid: 4}}       | "uid" is no setting
          os: {SL: 'x]" -q a'}         | is not valid. Give
          os: {SL: a                   | not valid YAML
          """)
  void mistakeIsNamedWithItsLine(String line, String words) {
    assertThatThrownBy(() -> SiteFixtures.of(folder, "solver: sh\n" + line))
        .isInstanceOf(BatchScriptException.class)
        .hasMessageContainingAll("site.yaml:2: ", words);
  }

  @Test
  void unknownKeyIsNamedWithItsOwnLineThoughOthersFollow() {
    assertThatThrownBy(
            () -> SiteFixtures.of(folder, "vos:\n  Atlas:\n    uid: 4\n    user: 7\nsolver: sh\n"))
        .hasMessageContaining("site.yaml:3: \"uid\" is no setting");
  }

  @Test
  void wrongValueIsNamedWithItsKeyAndLine() {
    assertThatThrownBy(
            () -> SiteFixtures.of(folder, "vos:\n  atlas:\n    user: ann\n    group: 7\n"))
        .hasMessageContainingAll("site.yaml:3: ", "vos.atlas.user", "as id prints it");
  }

  @Test
  void aliasStandsForItsAnchorsValueAndAnEmptySettingForItsDefault() {
    GridSiteConfig site =
        SiteFixtures.of(
            folder,
            "queues: short\nsolver:\nunits:\nvos:\n  a: &vo {namespace: &ns grid, user: 7}\n  b: *vo\n  c:\nnamespace: *ns\n");

    assertThat(site.accountOf("b")).isEqualTo(new GridSiteConfig.Account("grid", 7, null, null));
    assertThat(site.vo("c")).isPresent();
    assertThat(site.accountOf("c").namespace()).isEqualTo("grid");
    assertThat(site.queues()).containsExactly("short");
    assertThat(site.solver()).isEqualTo(SiteFixtures.DEFAULT.solver());
  }
}
