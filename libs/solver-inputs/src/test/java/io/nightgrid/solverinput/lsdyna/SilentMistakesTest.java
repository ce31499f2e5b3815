package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.include.DeckStagingPlan;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decks that the solver would run to a normal end, but not as their author meant. */
class SilentMistakesTest extends DeckFiles {
  private static final String END = "*KEYWORD\n*CONTROL_TERMINATION\n";

  @Test
  void includeWithNoKeywordIsAnErrorUnlessItIsEmpty() throws IOException {
    write("pointer.k", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 7\n");
    write("page.k", "\n<html>Please log in</html>\n");
    write("later.k", "$ to come\n\n");

    LsDynaDeck deck = read(END + "0.1\n*INCLUDE\npointer.k\npage.k\nlater.k\n");

    assertThat(brief(deck.problems()))
        .containsExactly("MALFORMED main.k:5", "MALFORMED main.k:6", "DOUBTFUL main.k:7");
    assertThat(deck.errors().get(0).toString()).contains("pointer.k", "git lfs pull");
    assertThat(deck.complete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0,12", "      0,12 $ s", "       1,5         0       0.0", "1,2E-1"})
  void decimalCommaInTheEndTimeIsAnError(String card) throws IOException {
    LsDynaDeck deck = read(END + card + "\n");

    assertThat(brief(deck.errors())).containsExactly("MALFORMED main.k:3");
    assertThat(deck.termination().time()).isNull();
    assertThat(deck.termination().otherCriteria()).isEmpty();
  }

  @Test
  void commaThatMaySeparateTwoFieldsIsAWarningAtMost() throws IOException {
    assertThat(brief(read(END + "120,5\n").problems())).containsExactly("DOUBTFUL main.k:3");
    assertThat(read(END + "120,0\n").problems()).isEmpty();
    assertThat(read(END + "0.5,30\n").problems()).isEmpty();
    assertThat(read(END + "120,500,0.0\n").problems()).isEmpty();
  }

  @Test
  void unknownSectionOfAPfileIsReportedAndMayTurnDumpsOff() throws IOException {
    LsDynaPfile pfile = LsDynaPfile.read(write("pfile", "decomp { sy 2 }\nge { nodump }\n"));

    assertThat(brief(pfile.problems()))
        .containsExactly("DUMPS_DISABLED pfile:2", "DOUBTFUL pfile:2");
  }

  @Test
  void eigenvalueAnalysisMayEndBeforeItsEndTime() throws IOException {
    assertThat(read(END + "1.0\n*CONTROL_IMPLICIT_EIGENVALUE\n10\n").termination().otherCriteria())
        .containsExactly("*CONTROL_IMPLICIT_EIGENVALUE");
  }

  @Test
  void modulesAreStagedOrListedWhereverTheSolverWouldLook() throws IOException {
    Path foam = write("lib/foam.so", "code");

    LsDynaDeck deck =
        read(
            END
                + """
                0.1
                *MODULE_LOAD
                steel
                /opt/umat/steel.so
                *MODULE_LOAD
                foam
                +foam.so
                *MODULE_PATH
                lib
                /opt/site
                """);

    assertThat(deck.modules())
        .map(Path::toString)
        .containsExactly("/opt/umat/steel.so", "/opt/site/foam.so", "foam.so");
    assertThat(deck.staging().copies())
        .contains(new DeckStagingPlan.Copy(foam, Path.of("lib/foam.so")));
    assertThat(deck.problems()).isEmpty();
  }
}
