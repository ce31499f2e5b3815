package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest extends DeckFiles {
  @Test
  void nestingIsAllowedUpToItsLimit() throws IOException {
    for (int level = 1; level <= DeckReaderLimits.NESTING; level++) {
      write(level + ".k", "*INCLUDE\n" + (level + 1) + ".k");
    }
    write("51.k", "");

    assertThat(read("*INCLUDE\n2.k").errors()).isEmpty();
    assertThat(brief(read("*INCLUDE\n1.k").errors())).containsExactly("LIMIT_EXCEEDED 50.k:2");
  }

  @Test
  void includesThatMultiplyAreRefused() throws IOException {
    for (int level = 0; level < 40; level++) {
      write(level + ".k", "*INCLUDE\n" + ((level + 1) + ".k\n").repeat(2));
    }
    write("40.k", "");

    LsDynaDeck deck = read("*INCLUDE\n0.k");

    assertThat(deck.includes()).hasSize(DeckReaderLimits.INCLUDES);
    assertThat(deck.errors()).singleElement().asString().contains("10,000 includes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *PARAMETER            | Ra,1;       | 100,000 parameters
      *INCLUDE_PATH         | .;          | 1,000 search paths
      *INCLUDE              | a +;        | 1,024 characters in a name
      *PARAMETER_EXPRESSION | '          1+;' | 1,024 characters in a formula
      *CONTROL_MPP_PFILE    | gen{};      | 262,144 characters
      *CONTROL_TERMINATION  | 1           | 4,096 bytes
      """)
  void endlessCardsAreRefused(String keyword, String card, String limit) throws IOException {
    LsDynaDeck deck = read(keyword + "\n" + card.replace(';', '\n').repeat(100_001));

    assertThat(deck.errors()).singleElement().asString().contains(limit);
    assertThat(deck.complete()).isFalse();
  }

  @Test
  void hugeLinesOfMeshOrCommentAreSkipped() throws IOException {
    String huge = "1".repeat(1_000_000);

    LsDynaDeck deck = read("*NODE\n" + huge + "\n*CONTROL_TERMINATION\n$" + huge + "\n2\n*CASE");

    assertThat(deck.termination().time()).isEqualTo(2);
    assertThat(brief(deck.problems())).containsExactly("CASES main.k:6");
  }

  @Test
  void floodOfOneProblemHidesNoOther() throws IOException {
    LsDynaDeck deck = read("*INCLUDE\n" + "gone.k\n".repeat(500) + "*CONTROL_MPP_IO_NODUMP");

    assertThat(deck.errors())
        .hasSize(102)
        .last()
        .extracting(DeckProblem::kind)
        .isEqualTo(DeckProblem.Kind.DUMPS_DISABLED);
  }

  @Test
  void oversizedPfileIsRefused() throws IOException {
    LsDynaPfile pfile = LsDynaPfile.read(write("p", "\n".repeat(DeckReaderLimits.PFILE_SIZE + 1)));

    assertThat(brief(pfile.problems())).containsExactly("LIMIT_EXCEEDED p:0");
  }
}
