package io.nightgrid.solverinput.lsdyna;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.include.DeckInclude;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncludesTest extends DeckFiles {
  @Test
  void listsIncludesDepthFirstWithWhereTheyAreNamed() throws IOException {
    Path a = write("a.k", "*INCLUDE\nb.k\n*END\n*INCLUDE\nafter-the-end.k\n");
    Path b = write("b.k", "");
    Path main = write("main.k", "*INCLUDE\n$ comment\na.k     \n\ngone.k\n");

    LsDynaDeck deck = LsDynaDeck.read(main);

    assertThat(deck.includes())
        .containsExactly(
            new DeckInclude("a.k", "*INCLUDE", a, new SourceLocation(main, 3), 1),
            new DeckInclude("b.k", "*INCLUDE", b, new SourceLocation(a, 2), 2),
            new DeckInclude("gone.k", "*INCLUDE", null, new SourceLocation(main, 5), 1));
    assertThat(brief(deck.errors())).containsExactly("MISSING_INCLUDE main.k:5");
    assertThat(deck.complete()).isFalse();
  }

  @Test
  void searchesTheMainFolderThenEachPathInOrder() throws IOException {
    Path here = write("a.k", "");
    write("one/a.k", "");
    Path first = write("one/b.k", "");
    write("two/b.k", "");
    Path last = write("two/c.k", "");
    Path paths =
        write("sub/paths.k", "*INCLUDE_PATH_RELATIVE\none\n*INCLUDE_PATH\n" + last.getParent());

    LsDynaDeck deck = read("*INCLUDE\nsub/paths.k\na.k\nb.k\nc.k\n");

    assertThat(deck.includes())
        .extracting(DeckInclude::file)
        .containsExactly(paths, here, first, last);
    assertThat(deck.searchPaths()).containsExactly("one", last.getParent().toString());
  }

  @Test
  void joinsContinuedNamesAndFillsInCharacterParameters() throws IOException {
    Path door = write("côté \"gauche\"/door, v2.k", "");
    Path seat = write("seat_b7.k", "");

    LsDynaDeck deck =
        read(
            "*PARAMETER\nCrev,b7\n*INCLUDE\ncôté \"gau +\n$ c\nche\"/do +  \nor, v2.k\nseat_&rev^.k\n");

    assertThat(deck.includes())
        .extracting(DeckInclude::name, DeckInclude::file)
        .containsExactly(tuple("côté \"gauche\"/door, v2.k", door), tuple("seat_&rev^.k", seat));
  }

  @Test
  void listsDataFilesWithoutLookingIntoThem() throws IOException {
    write("dynain", "*CONTROL_MPP_IO_NODUMP\n");
    write("weld.k", "");

    LsDynaDeck deck =
        read(
            """
        *INCLUDE_STAMPED_PART
        dynain
        1,0,0
        *INCLUDE_MULTISCALE_SPOTWELD
        7
        weld.k
        *INCLUDE_COMPENSATION_SYMMETRIC_LINES
        1,2
        *INCLUDE_NASTRAN
        frame.bdf
        *INCLUDE_NOVELTY
        12
        """);

    assertThat(deck.includes())
        .extracting(DeckInclude::name)
        .containsExactly("dynain", "weld.k", "frame.bdf", "12");
    assertThat(brief(deck.errors())).containsExactly("MISSING_INCLUDE main.k:10");
    assertThat(deck.staging().copies()).hasSize(3);
  }

  @Test
  void cycleIsFoundThroughALinkButARepeatIsNone() throws IOException {
    write("a.k", "*INCLUDE\nalias.k\n");
    write("b.k", "");
    Files.createSymbolicLink(folder.resolve("alias.k"), Path.of("main.k"));

    LsDynaDeck deck = read("*INCLUDE\nb.k\nb.k\na.k\n");

    assertThat(brief(deck.errors())).containsExactly("INCLUDE_CYCLE a.k:2");
    assertThat(deck.errors().get(0).cause()).contains("main.k -> a.k -> main.k");
  }

  @ParameterizedTest
  @CsvSource({
    "sub/Mesh.K, is called mesh.k",
    "sub\\mesh.k, Windows path",
    "mesh.k, lies beside",
    "sub, regular file"
  })
  void remedyFitsTheMistake(String name, String remedy) throws IOException {
    write("sub/mesh.k", "");
    write("sub/parts.k", "*INCLUDE\n" + name);

    assertThat(read("*INCLUDE\nsub/parts.k").errors().get(0).remedy()).contains(remedy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*INCLUDE\nhalf +\n*END",
        "*KEYWORD\n  *include\na.k",
        "*KEYWORD 1000000\n*INCLUDE\na\0b"
      })
  void malformedIncludeIsAnError(String text) throws IOException {
    assertThat(read(text).errors())
        .extracting(DeckProblem::kind)
        .containsExactly(DeckProblem.Kind.MALFORMED);
  }

  @Test
  void includeInUtf16IsRefusedRatherThanReadAsEmpty() throws IOException {
    Files.writeString(folder.resolve("a.k"), "*CONTROL_MPP_IO_NODUMP\n", UTF_16);

    LsDynaDeck deck = read("*INCLUDE\na.k");

    assertThat(brief(deck.errors())).containsExactly("MALFORMED main.k:2");
    assertThat(deck.errors().get(0).cause()).contains("a.k", "UTF-16");
  }

  @Test
  void mainFileThatIsNoDeckGivesOneProblem() throws IOException {
    assertThat(brief(LsDynaDeck.read(folder.resolve("no/such.k")).problems()))
        .containsExactly("UNREADABLE such.k:0");
    assertThat(brief(read("Dear all,\n").problems())).containsExactly("MALFORMED main.k:0");
    assertThat(LsDynaDeck.read(folder).problems())
        .singleElement()
        .asString()
        .contains("is a folder");
    assertThat(LsDynaDeck.read(Path.of("/")).errors()).hasSize(1);
  }
}
