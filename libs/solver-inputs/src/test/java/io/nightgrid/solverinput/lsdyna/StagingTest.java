package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.include.DeckStagingPlan;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest extends DeckFiles {
  @TempDir Path scratch;

  @Test
  void deckWithinItsFolderIsCopiedAsItLies() throws IOException {
    Path mesh = write("parts/mesh.k", "");
    Path main = write("main.k", "*INCLUDE\n./parts/mesh.k\nparts/mesh.k\n");

    assertThat(LsDynaDeck.read(main).staging())
        .isEqualTo(
            new DeckStagingPlan(
                main.getParent(),
                Path.of(""),
                List.of(
                    new DeckStagingPlan.Copy(main, Path.of("main.k")),
                    new DeckStagingPlan.Copy(mesh, Path.of("parts/mesh.k"))),
                List.of(Path.of("parts")),
                List.of()));
  }

  @Test
  void copyFindsTheSameContentThroughLinksAndParentFolders() throws IOException {
    write("common/steel.k", "$ steel");
    write("library/v2/dummy.k", "$ dummy");
    write("library/belt.k", "$ belt");
    write("runs/7/seat.k", "$ seat");
    Files.createDirectory(folder.resolve("runs/7/empty"));
    Files.createSymbolicLink(folder.resolve("runs/7/lib"), folder.resolve("library/v2"));
    Files.createSymbolicLink(folder.resolve("latest"), Path.of("runs/7"));
    write(
        "runs/7/main.k",
        "*INCLUDE_PATH_RELATIVE\n../../common\n*INCLUDE\nsteel.k\nlib/dummy.k\nlib/../belt.k\nempty/../seat.k\n");
    DeckStagingPlan staging = LsDynaDeck.read(folder.resolve("latest/main.k")).staging();

    for (Path each : staging.folders()) {
      Files.createDirectory(scratch.resolve(each));
    }
    for (DeckStagingPlan.Copy copy : staging.copies()) {
      Files.copy(copy.source(), scratch.resolve(copy.target()));
    }

    assertThat(staging.workingFolder()).isEqualTo(Path.of("runs/7"));
    assertThat(LsDynaDeck.read(scratch.resolve("runs/7/main.k")).includes())
        .extracting(include -> Files.readString(include.file()))
        .containsExactly("$ steel", "$ dummy", "$ belt", "$ seat");
  }

  @Test
  void linkedMainFileLooksForIncludesBesideTheLink() throws IOException {
    Path template = write("templates/t.k", "*INCLUDE\nvalues.k\n");
    Path values = write("run/values.k", "");
    Path link = Files.createSymbolicLink(folder.resolve("run/main.k"), template);

    assertThat(LsDynaDeck.read(link).staging().copies())
        .containsExactly(
            new DeckStagingPlan.Copy(template, Path.of("main.k")),
            new DeckStagingPlan.Copy(values, Path.of("values.k")));
  }

  @Test
  void fileWithAnAbsoluteNameIsReadInPlace() throws IOException {
    Path barrier = write("site/barrier.k", "");

    DeckStagingPlan staging = read("*INCLUDE\n" + barrier).staging();

    assertThat(staging.readInPlace()).containsExactly(barrier);
    assertThat(staging.copies()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"run/a.k", "run/more/a.k"})
  void fileThatWouldStandInForAnotherIsAnError(String other) throws IOException {
    write(other, "");
    write("library/a.k", "");
    Files.createSymbolicLink(
        folder.resolve("run/lib"), Files.createDirectory(folder.resolve("library/v2")));

    LsDynaDeck deck =
        LsDynaDeck.read(write("run/main.k", "*INCLUDE_PATH\nmore\n*INCLUDE\na.k\nlib/../a.k\n"));

    assertThat(deck.errors())
        .extracting(DeckProblem::kind)
        .containsExactly(DeckProblem.Kind.CANNOT_STAGE);
  }

  @Test
  void nameThatClimbsAboveTheRootIsAnError() throws IOException {
    LsDynaDeck deck = read("*INCLUDE\n" + "../".repeat(40) + write("a.k", ""));

    assertThat(brief(deck.errors())).containsExactly("CANNOT_STAGE main.k:2");
  }
}
