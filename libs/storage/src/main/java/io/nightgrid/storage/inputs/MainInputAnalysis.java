package io.nightgrid.storage.inputs;

import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.solverinput.lammps.LammpsInput;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reading a job's main input shows, whatever its format.
 *
 * @param files those that it names: absolute, or relative to its folder
 * @param complete whether every line was understood, so that it names no other file
 * @param whyNoCheckpoint the line that rules checkpoints out, and why; null if none does
 */
public record MainInputAnalysis(
    List<Path> files,
    boolean complete,
    List<DeckProblem> problems,
    @Nullable String whyNoCheckpoint) {
  public static final MainInputAnalysis UNKNOWN =
      new MainInputAnalysis(List.of(), false, List.of(), null);

  public static MainInputAnalysis of(InputFormat format, Path main, List<String> args) {
    if (!Files.isRegularFile(main)) {
      return UNKNOWN;
    }
    return switch (format) {
      case LS_DYNA -> ofDeck(main, args);
      case LAMMPS -> ofLammps(main, args);
      case OTHER -> UNKNOWN;
    };
  }

  private static MainInputAnalysis ofLammps(Path main, List<String> args) {
    LammpsInput input = LammpsInput.read(main, args);
    String obstacle = input.obstacle().map(line -> line + ".").orElse(null);
    return new MainInputAnalysis(input.files(), input.filesAreComplete(), List.of(), obstacle);
  }

  private static MainInputAnalysis ofDeck(Path main, List<String> args) {
    Path pfile = pfileOf(main, args);
    LsDynaDeck deck =
        LsDynaDeck.read(main, pfile == null ? null : LsDynaPfile.read(main.resolveSibling(pfile)));
    var files = new ArrayList<>(deck.staging().readInPlace());
    for (var copy : deck.staging().copies()) {
      Path name = deck.staging().workingFolder().relativize(copy.target());
      // After a link, ".." leads elsewhere in the original than in the copy.
      files.add(Files.isRegularFile(main.resolveSibling(name)) ? name : copy.source());
    }
    if (pfile != null) {
      files.add(pfile);
    }
    return new MainInputAnalysis(files, deck.complete(), deck.problems(), null);
  }

  private static @Nullable Path pfileOf(Path main, List<String> args) {
    Path usual = main.resolveSibling("pfile");
    return args.stream()
        .filter(arg -> arg.matches("[pP]=[^\\x00]+"))
        .map(arg -> Path.of(arg.substring(2)))
        .reduce((earlier, later) -> later)
        .orElse(Files.isRegularFile(usual) && !usual.equals(main) ? usual.getFileName() : null);
  }
}
