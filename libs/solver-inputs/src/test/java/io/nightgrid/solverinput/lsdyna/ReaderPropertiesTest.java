package io.nightgrid.solverinput.lsdyna;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import io.nightgrid.solverinput.lsdyna.control.RunningRestartCard;
import io.nightgrid.solverinput.lsdyna.parameter.DeckFormulaEvaluator;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaMppSettings;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.syntax.BoundedLineReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ReaderPropertiesTest {
  private Path file;

  @BeforeProperty
  void makeFile() throws IOException {
    file = Files.createTempFile("deck", ".k");
  }

  @AfterProperty
  void removeFile() throws IOException {
    Files.delete(file);
  }

  @Property(seed = "1", tries = 300)
  void linesAreThoseOfTheJdkHoweverTheBytesArrive(
      @ForAll("lineSoup") String text, @ForAll @IntRange(min = 1, max = 9) int chunk)
      throws IOException {
    var in =
        new ByteArrayInputStream(text.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            return super.read(buffer, offset, Math.min(length, chunk));
          }
        };
    var reader = new BoundedLineReader(in, 4);
    var lines = new ArrayList<String>();
    while (reader.next()) {
      lines.add(reader.text() + (reader.isTruncated() ? "..." : ""));
    }

    assertThat(lines)
        .isEqualTo(
            text.lines()
                .map(line -> line.length() > 4 ? line.substring(0, 4) + "..." : line)
                .toList());
  }

  @Property(seed = "2", tries = 200)
  void howADeckIsSavedDoesNotChangeItsMeaning(@ForAll Random random) throws IOException {
    int time = 1 + random.nextInt(99_999);
    int width = random.nextBoolean() ? 10 : 20;
    String card = random.nextBoolean() ? "%s,%s" : "%" + width + "s%-" + width + "s";
    String newline = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    var text = new StringBuilder(random.nextBoolean() ? "\u00ef\u00bb\u00bf" : "");
    for (String line :
        List.of(
            width == 20 ? "*KEYWORD LONG=Y" : "*KEYWORD",
            "*PARAMETER",
            card.formatted("R tend", time + "e-3"),
            "*DATABASE_BINARY_RUNRSF",
            card.formatted(500, 2),
            "*CONTROL_TERMINATION",
            card.formatted("&tend", 9))) {
      text.append(random.nextBoolean() ? line.toLowerCase(Locale.ROOT) : line)
          .append(" ".repeat(random.nextInt(80)))
          .append(newline)
          .append(("$ Länge, *END" + newline).repeat(random.nextInt(3)));
    }

    LsDynaDeck deck = LsDynaDeck.read(Files.writeString(file, text, ISO_8859_1));

    assertThat(deck.problems()).isEmpty();
    assertThat(deck.termination())
        .isEqualTo(new DeckTerminationCriteria(time / 1000.0, List.of("ENDCYC")));
    assertThat(deck.runningRestart())
        .extracting(RunningRestartCard::cycles, RunningRestartCard::files)
        .containsExactly(500L, 2L);
  }

  @Property(seed = "3", tries = 1500)
  void anyDeckGivesATimeOrAProblemThatSaysWhyNot(@ForAll("deckSoup") String text)
      throws IOException {
    LsDynaDeck deck = LsDynaDeck.read(Files.writeString(file, text, ISO_8859_1));

    if (deck.termination().time() == null) {
      assertThat(deck.problems()).isNotEmpty();
    } else {
      assertThat(deck.termination().time()).isFinite().isNotNegative();
    }
    assertThat(deck.problems())
        .allSatisfy(
            problem -> {
              assertThat(problem.at().line()).isBetween(0L, text.lines().count());
              assertThat(problem.remedy()).isNotBlank();
            });
  }

  @Property(seed = "4", tries = 500)
  void rewritingAPfileKeepsItValidAndKeepsNodump(@ForAll("pfiles") String text) throws IOException {
    LsDynaPfile before = LsDynaPfile.read(Files.writeString(file, text));
    LsDynaPfile after = LsDynaPfile.read(Files.writeString(file, before.forRun()));

    assertThat(after.problems())
        .allMatch(problem -> problem.kind() == DeckProblem.Kind.DUMPS_DISABLED);
    assertThat(after.settings())
        .isEqualTo(new LsDynaMppSettings(before.settings().dumpsDisabled(), true));
    assertThat(after.forRun()).isEqualTo(before.forRun());
  }

  @Property(seed = "5", tries = 2000)
  void anyFormulaIsFiniteOrUnknown(@ForAll("formulaSoup") String text) {
    DeckParameterValue value =
        DeckFormulaEvaluator.evaluate(text, name -> new DeckParameterValue.Numeric(3, true));

    assertThat(value)
        .matches(
            each ->
                each instanceof DeckParameterValue.Unknown
                    || Double.isFinite(((DeckParameterValue.Numeric) each).amount()));
  }

  @Provide
  Arbitrary<String> lineSoup() {
    return soup(30, "a", "bc", "\n", "\r", "\r\n");
  }

  @Provide
  Arbitrary<String> formulaSoup() {
    return soup(
        8,
        "1",
        "0",
        "2.5",
        "1e308",
        "&",
        "a",
        "+",
        "-",
        "*",
        "/",
        "(",
        ")",
        "max(",
        ",",
        " ",
        "(".repeat(20_000));
  }

  @Provide
  Arbitrary<String> deckSoup() {
    return soup(
        40,
        "\n*KEYWORD_ID",
        " LONG=Y",
        "\n*INCLUDE\n",
        "\n*INCLUDE_PATH\n",
        "\n*INCLUDE_TRANSFORM\n",
        "\n*PARAMETER\n",
        "\n*PARAMETER_EXPRESSION_LOCAL\n",
        "\n*CONTROL_TERMINATION\n",
        "\n*DATABASE_BINARY_RUNRSF\n",
        "\n*CONTROL_MPP_PFILE\n",
        "\n-----BEGIN PGP MESSAGE-----\n",
        "\n",
        "\r",
        "Ra,",
        "Ca,",
        "&a",
        "1",
        "-",
        "e9",
        ".",
        ",",
        " +",
        "<",
        ">",
        "{",
        "}",
        "dir ",
        "local ",
        "%s",
        "$",
        "*",
        "\\",
        "\0",
        "\u00ff",
        "\t",
        "          ");
  }

  @Provide
  Arbitrary<String> pfiles() {
    Arbitrary<String> words =
        soup(
            5, " local a ", "\nGLOBAL\n/b\n", " nodump ", " lstc_reduce ", " x ", " # }\n", "\r\n");
    return Arbitraries.of("gen", "General ", "dir\n", "decomposition ")
        .flatMap(section -> words.map(body -> section + "{" + body + "}"))
        .list()
        .ofMaxSize(4)
        .map(sections -> String.join("", sections));
  }

  private static Arbitrary<String> soup(int most, String... pieces) {
    return Arbitraries.of(pieces).list().ofMaxSize(most).map(list -> String.join("", list));
  }
}
