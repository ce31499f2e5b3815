package io.nightgrid.deck;

import io.nightgrid.deck.parameter.Parameters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code *MODULE_LOAD} and {@code *MODULE_PATH}, which name libraries of user code. */
final class ModuleCards {
  private final IncludeFinder finder;
  private final Parameters parameters;
  private final Problems problems;
  private final List<IncludeCards.Name> names = new ArrayList<>();
  private final List<IncludeCards.Name> folders = new ArrayList<>();

  ModuleCards(IncludeFinder finder, Parameters parameters, Problems problems) {
    this.finder = finder;
    this.parameters = parameters;
    this.problems = problems;
  }

  /** Returns the reader for a module keyword's cards, or null if they name no file or folder. */
  @Nullable CardReader open(String keyword) {
    return switch (keyword) {
      case "MODULE_LOAD" -> reader(IncludeCards.Layout.SECOND_CARD, names);
      case "MODULE_PATH" -> reader(IncludeCards.Layout.EVERY_CARD, folders);
      default -> null;
    };
  }

  private CardReader reader(IncludeCards.Layout layout, List<IncludeCards.Name> into) {
    return new IncludeCards(
        layout,
        parameters,
        problems,
        name -> {
          Limits.require(into.size() + 1L, Limits.MODULES, "modules", name.at(), "List fewer.");
          into.add(new IncludeCards.Name(parameters.expand(name.text()), name.at(), false));
        });
  }

  /** Stages the libraries that relative names find, and returns {@link Deck#modules()}. */
  List<Path> finish() {
    var elsewhere = new LinkedHashSet<Path>();
    for (IncludeCards.Name name : names) {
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
    for (IncludeCards.Name name : folders) {
      Path folder = finder.parse(name.text(), name.at());
      if (folder != null && file.getParent() == null) {
        places.add(folder.resolve(file));
      }
    }
    return places;
  }
}
