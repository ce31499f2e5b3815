package io.nightgrid.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeckCheckerTest {
  @TempDir Path folder;

  @Test
  void summarizesASoundDeck() throws IOException {
    write(
        "control.k",
        "*CONTROL_TERMINATION\n1.2e-4,900\n*DATABASE_BINARY_RUNRSF\n5000,2\n*INCLUDE\nmesh.k");
    write("mesh.k", "*NODE");
    Path deck = write("main.k", "*KEYWORD\n*INCLUDE\ncontrol.k\n*END");

    assertThat(CommandResult.of("check", deck))
        .isEqualTo(
            new CommandResult(
                0,
                """
        Deck:              %s
        Restart dumps:     allowed
        Running restart:   every 5000 cycles, NR=2
        Termination time:  0.00012
        May end sooner by: ENDCYC
        Includes:          2
          control.k
            mesh.k

        0 errors, 0 warnings.
        """
                    .formatted(deck),
                ""));
    JsonNode json = json(CommandResult.of("check", deck, "-o", "json"));
    assertThat(json.get("terminationTime").doubleValue()).isEqualTo(0.00012);
    assertThat(json.get("runningRestart").booleanValue()).isTrue();
    assertThat(json.at("/includes/1/found").booleanValue()).isTrue();
  }

  @Test
  void jsonIsWholeWhenTheDeckHasErrors() throws IOException {
    Path deck = write("main.k", "*INCLUDE\ngone.k\n*CONTROL_MPP_IO_NODUMP\n");

    CommandResult run = CommandResult.of("check", deck, "-ojson");

    JsonNode json = json(run);
    assertThat(run.exit()).isEqualTo(1);
    assertThat(json.get("terminationTime").isNull()).isTrue();
    assertThat(json.at("/includes/0/name").textValue()).isEqualTo("gone.k");
    assertThat(json.at("/includes/0/found")).hasToString("false");
    assertThat(json.get("dumpsDisabled")).hasToString("true");
    assertThat(json.get("runningRestart")).hasToString("false");
    assertThat(json.get("problems"))
        .map(each -> each.get("severity").asText() + " " + each.get("line"))
        .containsExactly("error 2", "error 3", "warning null");
    assertThat(CommandResult.of("check", deck).out())
        .contains(
            "main.k:3: error: *CONTROL_MPP_IO_NODUMP",
            "gone.k  (not found)",
            "2 errors, 1 warning.");
  }

  @Test
  void warningsAloneExitZero() throws IOException {
    assertThat(CommandResult.of("check", write("main.k", "*NODE")).exit()).isZero();
  }

  @Test
  void missingDeckIsAProblemInTheReport() throws IOException {
    CommandResult run = CommandResult.of("check", folder.resolve("no.k"), "-o", "json");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(json(run).at("/problems/0/kind").textValue()).isEqualTo("UNREADABLE");
  }

  @Test
  void pfileBesideTheDeckCountsUnlessAnotherIsNamed() throws IOException {
    Path deck = write("main.k", "*KEYWORD");
    write("pfile", "general { nodump }");

    assertThat(CommandResult.of("check", deck).out()).contains("pfile:1: error:");
    assertThat(
            CommandResult.of("check", deck, "--pfile", write("other", "general { nofull }")).exit())
        .isZero();
    assertThat(CommandResult.of("check", deck, "--pfile", folder.resolve("none")).exit())
        .isEqualTo(1);
  }

  @Test
  void pfileCanBeCheckedByItself() throws IOException {
    Path pfile = write("run.p", "general { nodump }");

    JsonNode json = json(CommandResult.of("check", pfile, "-o", "json"));

    assertThat(json.get("deck").isNull()).isTrue();
    assertThat(json.get("dumpsDisabled").booleanValue()).isTrue();
    assertThat(CommandResult.of("check", pfile, "--pfile", pfile).exit()).isEqualTo(2);
  }

  @Test
  void controlCharactersNeverReachTheTerminalButSurviveInData() throws IOException {
    String name = "é \"%s\u001b[2J\u009b\u007f\u202e.k";
    Path deck = write("main.k", "*INCLUDE\n" + name);
    CommandResult asJson = CommandResult.of("check", deck, "-o", "json");
    CommandResult asYaml = CommandResult.of("check", deck, "-o", "yaml");

    assertThat(List.of(CommandResult.of("check", deck), asJson, asYaml))
        .allSatisfy(
            run ->
                assertThat(run.out())
                    .contains("é")
                    .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]"));
    assertThat(json(asJson).at("/includes/0/name").textValue()).isEqualTo(name);
    assertThat(new YAMLMapper().readTree(asYaml.out())).isEqualTo(json(asJson));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static JsonNode json(CommandResult run) throws IOException {
    return new ObjectMapper().readTree(run.out());
  }
}
