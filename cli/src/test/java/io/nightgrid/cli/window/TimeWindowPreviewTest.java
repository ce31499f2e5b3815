package io.nightgrid.cli.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.cli.CommandResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeWindowPreviewTest {
  private static final String NIGHTS =
      """
      apiVersion: nightgrid.io/v1alpha1
      kind: TimeWindow
      metadata: {name: nights}
      spec:
        timeZone: America/Detroit
        open:
          - {from: "19:00", to: "06:00"}
          - {days: [Sat, Sun], from: "06:00", to: "19:00"}
        holidays:
          - date: "2027-03-16"
      """;
  private static final String SPANS =
      """
      [{"opens":"2027-03-13T00:00:00Z","closes":"2027-03-15T10:00:00Z"},\
      {"opens":"2027-03-15T23:00:00Z","closes":"2027-03-17T10:00:00Z"}]""";

  @TempDir private Path folder;

  @Test
  void clustersOwnWindowIsReadWhenNoFileIsNamed() throws IOException {
    String list = "{\"items\": [" + new YAMLMapper().readTree(NIGHTS) + "]}";

    assertThat(TimeWindowReader.of((input, verb, arguments) -> list).read(null).name())
        .isEqualTo("nights");
    assertThatThrownBy(() -> TimeWindowReader.of((input, verb, arguments) -> "{\"items\": []}"))
        .hasMessageContainingAll("no TimeWindow", "-f");
  }

  @Test
  void spanInProgressComesFirstAndWholeHoweverTheFileWasSaved() throws IOException {
    List<String> files =
        List.of(
            NIGHTS,
            "\uFEFF" + NIGHTS.replace("\n", "\r\n"),
            NIGHTS.replace("\"", ""),
            NIGHTS
                .replace("Sat, Sun", "saturday - SUN")
                .replace("America/Detroit", "america/detroit"),
            NIGHTS
                .replace("from: \"19:00\"", "from: &dusk \"19:00\"")
                .replace("to: \"19:00\"", "to: *dusk"),
            "---\n# The site\n---\nkind: DesktopPool\n---\n"
                + NIGHTS
                + "  blackouts:\nstatus: {}\n---\n",
            "kind: List\nitems:\n-\n" + NIGHTS.indent(2),
            new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(new YAMLMapper().readTree(NIGHTS)));

    for (String text : files) {
      assertThat(json(text, "--from", "2027-03-14T12:00:00Z")).as(text).isEqualTo(SPANS);
    }
    Path wide = Files.writeString(folder.resolve("wide.yaml"), NIGHTS, StandardCharsets.UTF_16);
    assertThat(CommandResult.of("window", "-f", wide).exit()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "2027-03-15T09:59:59.5Z",
    "2027-03-15T10:59+01:00",
    "2027-03-15T10:59+0100",
    "2027-03-15 05:59",
    "2027-03-15"
  })
  void fromIsInTheWindowsZoneUnlessItHasAnOffset(String from) throws IOException {
    assertThat(json(NIGHTS, "--from", from)).isEqualTo(SPANS);
  }

  @Test
  void edgesThatNeverComeAreNull() throws IOException {
    assertThat(json(NIGHTS.replace("days: [Sat, Sun], ", "")))
        .isEqualTo("[{\"opens\":null,\"closes\":null}]");
    assertThat(json("{kind: TimeWindow, spec: {timeZone: UTC}}")).isEqualTo("[]");
  }

  @Test
  void weekIsDrawnByTheWallClock() throws IOException {
    assertThat(
            run(NIGHTS.replace("{from: \"19:00\"", "{from: \"18:45\""), "--from", "2027-03-12")
                .out())
        .contains(
            "Fri 2027-03-12  ############.........................+##########  11h15",
            "Sun 2027-03-14  ####  ##########################################  23h00",
            "Fri 2027-03-12 18:45 to Mon 2027-03-15 06:00  58h15");
  }

  @Test
  void oneOfSeveralWindowsIsChosenByName() throws IOException {
    String both =
        "{kind: TimeWindow, metadata: {name: never}, spec: {timeZone: UTC}}\n---\n" + NIGHTS;

    assertThat(run(both).err()).contains("never, nights", "--name");
    assertThat(json(both, "--name", "nights", "--from", "2027-03-14")).isEqualTo(SPANS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          America/Detroit | UTC+2       | spec.timeZone is "UTC+2". Write an IANA name
          holidays        | holiday     | spec.holiday is no field. Use blackouts, holidays
          [Sat, Sun]      | Sat-Sun     | spec.open[1].days must be a list
          Sun]            | Sonntag]    | spec.open[1].days[1] is "Sonntag"
          2027-03-16      | 2027-02-30  | spec.holidays[0].date is "2027-02-30"
          - date:         | -           | spec.holidays[0] has the wrong form
          holidays        | open        | line 9 is not valid YAML
          TimeWindow      | DesktopPool | no document has kind: TimeWindow
          """)
  void mistakeIsNamedAndNothingIsPrinted(String right, String wrong, String message)
      throws IOException {
    CommandResult run = run(NIGHTS.replace(right, wrong));

    assertThat(run.err()).contains("my nights.yaml", message);
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void wrongOptionsAndHugeFilesAreRefused() throws IOException {
    assertThat(run(NIGHTS, "--from", "13/03/2027").exit()).isEqualTo(2);
    assertThat(run(NIGHTS, "--count", "10001").exit()).isEqualTo(2);
    assertThat(run("#".repeat(4 << 20)).err()).contains("over 3 MiB");
  }

  private String json(String text, String... options) throws IOException {
    CommandResult run =
        run(
            text,
            Stream.concat(Stream.of("--count=2", "-o", "json"), Stream.of(options))
                .toArray(String[]::new));
    assertThat(run.err()).isEmpty();
    return new ObjectMapper().readTree(run.out()).toString();
  }

  private CommandResult run(String text, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("my nights.yaml"), text);
    return CommandResult.of(
        Stream.concat(Stream.of("window", "-f", file.toString()), Stream.of(options)).toArray());
  }
}
