package io.nightgrid.solverinput.lammps;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LammpsInputTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private LammpsInput read(String text, String... args) throws IOException {
    return LammpsInput.read(write("job/in", text), List.of(args));
  }

  @Test
  void filesAreFoundThroughIncludesAndVariables() throws IOException {
    write("common/forces", "pair_style eam\npair_coeff * * ../common/Cu.eam\n");
    write("common/Cu.eam", "");
    write("job/data.é", "");

    LammpsInput input =
        read(
            "variable d index x\nread_data data.$d\ninclude ../common/forces\nrun 10\n",
            "-var",
            "d",
            "é");

    assertThat(input.obstacle()).isEmpty();
    assertThat(input.files())
        .map(Path::toString)
        .containsExactly("../common/forces", "data.é", "../common/Cu.eam");
    assertThat(input.filesAreComplete()).isTrue();
  }

  @Test
  void fileThatIsNamedDuringTheRunLeavesTheListIncomplete() throws IOException {
    LammpsInput input = read("variable i loop 3\nread_data data.$i\nrun 10\n");

    assertThat(input.obstacle()).isEmpty();
    assertThat(input.filesAreComplete()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          fix 1 all gcmc 1 1 1 1 7 1 1 1                       | 1 | fix gcmc is not known
          run 1;Run 1                                          | 2 | the command Run
          if "1" then "run 1" else "if 1 then 'python x here'" | 1 | the command python
          fix a all ave/time 1 1 1 c_t &;ave running           | 1 | with "running"
          pair_style hybrid lj/cut 2.5 dpd 1 1 7               | 1 | pair_style dpd
          variable r equal random(0,1,7)                       | 1 | "random" in a formula
          thermo_style custom step elapsed                     | 1 | "elapsed" in a formula
          dump d all atom 10 frames.gz                         | 1 | can't be continued
          print x append /tmp/rows                             | 1 | outside the job's folder
          include missing                                      | 1 | missing does not exist
          include in                                           | 1 | nested too deeply
          variable f index in x;next f;jump $f                 | 3 | named only during the run
          variable i loop 2;next i;run 1;jump SELF             | 2 | between this next
          boundary s p p;fix w all wall/lj93 xlo EDGE 1 1 2    | 2 | EDGE would move
          thermo_style custom step time;fix s all shake 1 1 0  | 1 | "time" would begin again
          bond_style hybrid fene harmonic;read_data d          | 1 | from a data file
          units lj;minimize 0 0 1000 1000                      | 2 | does nothing else
          """)
  void obstacleNamesItsLineAndItsReason(String script, int line, String reason) throws IOException {
    assertThat(read(script.replace(';', '\n')).obstacle().orElseThrow().toString())
        .startsWith(folder.resolve("job/in") + ":" + line + ": ")
        .contains(reason);
  }

  @Test
  void partitionsAreAnObstacle() throws IOException {
    assertThat(read("run 1", "-var", "t", "-1", "-partition", "2x2").obstacle().orElseThrow())
        .asString()
        .contains("-partition");
  }

  @Test
  void includeThatMultipliesItselfIsRefusedAtTheLimit() throws IOException {
    assertThat(read("include in\n".repeat(4)).canBeReplayed()).isFalse();
  }

  @Test
  void inputThatPausesItselfHasNoObstacle() throws IOException {
    LammpsInput input = read("python f here x\ninclude ${nightgrid_pause}\nrun 10\n");

    assertThat(input.obstacle()).isEmpty();
    assertThat(input.canBeReplayed()).isFalse();
  }

  /** UTF-16 text is full of zero bytes, and some Windows tools end a file with Ctrl-Z. */
  @Test
  void controlCharacterIsPartOfAWordUnlessItIsWhiteSpace() throws IOException {
    for (char control = 0; control < ' '; control++) {
      boolean isWhiteSpace = control >= '\t' && control <= '\r';
      assertThat(LammpsSyntax.words("run" + control + "10"))
          .isEqualTo(isWhiteSpace ? List.of("run", "10") : List.of("run" + control + "10"));
    }
    assertThat(read("run 10\n\032").obstacle().orElseThrow().location().line()).isEqualTo(2);
  }

  @Test
  void windowsTextReadsAsCleanTextDoes() throws IOException {
    String clean = "units lj # reduced\n\nprint 'a # b' &\n  screen no\nrun $(2 * 5)";
    List<List<String>> words = read(clean).commands().stream().map(LammpsCommand::words).toList();

    assertThat(words)
        .contains(List.of("print", "a # b", "screen", "no"), List.of("run", "$(2 * 5)"));
    assertThat(read("\uFEFF" + clean.replace("\n", " \r\n")).commands())
        .map(LammpsCommand::words)
        .isEqualTo(words);
  }
}
