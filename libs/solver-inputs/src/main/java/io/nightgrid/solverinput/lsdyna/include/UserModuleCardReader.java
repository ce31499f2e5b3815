package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCardReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code *MODULE_LOAD} and {@code *MODULE_PATH}, which name libraries of user code. */
public final class UserModuleCardReader {
  private final IncludeFileFinder finder;
  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private final List<IncludeCardReader.Name> names = new ArrayList<>();
  private final List<IncludeCardReader.Name> folders = new ArrayList<>();

  public UserModuleCardReader(
      IncludeFileFinder finder, DeckParameterTable parameters, DeckProblemCollector problems) {
    this.finder = finder;
    this.parameters = parameters;
    this.problems = problems;
  }

  /** Returns the reader for a module keyword's cards, or null if they name no file or folder. */
  public @Nullable KeywordCardReader open(String keyword) {
    return switch (keyword) {
      case "MODULE_LOAD" -> reader(IncludeCardReader.Layout.SECOND_CARD, names);
      case "MODULE_PATH" -> reader(IncludeCardReader.Layout.EVERY_CARD, folders);
      default -> null;
    };
  }

  private KeywordCardReader reader(
      IncludeCardReader.Layout layout, List<IncludeCardReader.Name> into) {
    return new IncludeCardReader(
        layout,
        parameters,
        problems,
        name -> {
          DeckReaderLimits.require(
              into.size() + 1L, DeckReaderLimits.MODULES, "modules", name.at(), "List fewer.");
          into.add(new IncludeCardReader.Name(parameters.expand(name.text()), name.at(), false));
        });
  }

  /** Stages the libraries that relative names find, and returns where the others may be. */
  public List<Path> finish() {
    var elsewhere = new LinkedHashSet<Path>();
    for (IncludeCardReader.Name name : names) {
      boolean onLibraryPath = name.text().startsWith("+");
      Path file = finder.parse(name.text().substring(onLibraryPath ? 1 : 0), name.at());
      if (file == null) {
        continue;
      }
      for (Path place : places(file)) {
        if (place.isAbsolute()) {
          elsewhere.add(place);
        } else {
          finder.stageIfPresent(place, name.at());
        }
      }
      if (onLibraryPath) {
        elsewhere.add(file);
      }
    }
    return List.copyOf(elsewhere);
  }

  /** Only a name without a folder is looked for along {@code *MODULE_PATH}. */
  private Set<Path> places(Path file) {
    var places = new LinkedHashSet<>(List.of(file));
    for (IncludeCardReader.Name name : folders) {
      Path folder = finder.parse(name.text(), name.at());
      if (folder != null && file.getParent() == null) {
        places.add(folder.resolve(file));
      }
    }
    return places;
  }
}
