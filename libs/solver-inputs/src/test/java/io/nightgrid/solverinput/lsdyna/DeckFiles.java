package io.nightgrid.solverinput.lsdyna;

import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A folder in which a test writes its deck. */
abstract class DeckFiles {
  @TempDir Path folder;

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toRealPath();
  }

  LsDynaDeck read(String main) throws IOException {
    return LsDynaDeck.read(write("main.k", main));
  }

  /** Returns each problem as its kind, file name and line. */
  static List<String> brief(List<DeckProblem> problems) {
    return problems.stream()
        .map(each -> each.kind() + " " + each.at().file().getFileName() + ":" + each.at().line())
        .toList();
  }
}
