package io.nightgrid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

class HelpTest {
  @Test
  void everyVerbHasExamplesOfItsOwnAndExitCodes() {
    List<String> verbs =
        Main.VERBS.all().stream()
            .map(type -> type.getAnnotation(Command.class))
            .filter(verb -> !verb.helpCommand() && !verb.hidden())
            .peek(verb -> assertThat(verb.footer()).as(verb.name()).isNotEmpty())
            .map(Command::name)
            .toList();

    assertThat(verbs)
        .isNotEmpty()
        .allSatisfy(
            verb ->
                assertThat(CommandResult.of(verb, "--help").out())
                    .containsSubsequence("Exit codes:", "Examples:", "kubectl nightgrid " + verb)
                    .isEqualTo(CommandResult.of("help", verb).out()));
  }

  @Test
  void bareCommandShowsHelp() {
    assertThat(CommandResult.of()).isEqualTo(CommandResult.of("--help"));
    assertThat(CommandResult.of().out())
        .containsPattern("\n  check +Checks that")
        .contains("Examples:");
  }

  @Test
  void mistypedVerbGetsASuggestion() {
    CommandResult run = CommandResult.of("chek");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("Did you mean check?");
  }

  @Test
  void wordsOfOtherSystemsLeadToOurs() {
    assertThat(CommandResult.of("pause", "door").err()).contains("Did you mean suspend?");
    assertThat(CommandResult.of("drain", "ws-2").err()).contains("nightgrid.io/hold=");
    assertThat(CommandResult.of("submit", "job.sh", "--dependency=afterok:mesh").err())
        .contains("Did you mean --after?");
    assertThat(CommandResult.of("submit", "main.k", "-np", "2").err()).contains("--ranks");
    assertThat(CommandResult.of("list", "--time=1h").err()).doesNotContain("--run-time");
    assertThat(CommandResult.of("browse").err()).doesNotContain("Did you mean");
  }

  @Test
  void wrongArgumentIsEchoedWithoutItsControlCharacters() {
    CommandResult run = CommandResult.of("check", "a.k", "-o", "\u001b[2J");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err())
        .contains("\\u001b[2J", "kubectl nightgrid check --help")
        .doesNotContain("\u001b");
    assertThat(run.out()).isEmpty();
  }
}
