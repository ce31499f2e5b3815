package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The variables that LAMMPS has now, each as the words of a command that would define it so. */
final class LammpsVariableTable {
  private final Map<String, List<String>> definitions = new LinkedHashMap<>();

  void define(List<String> words) {
    if (words.size() < 3) {
      return;
    }
    String name = words.get(1);
    switch (words.get(2)) {
      case "delete" -> definitions.remove(name);
      case "index" -> definitions.putIfAbsent(name, new ArrayList<>(words));
      case "loop" -> definitions.putIfAbsent(name, withFirstValue(words));
      default -> definitions.put(name, words);
    }
  }

  void defineIndex(String name, List<String> values) {
    var words = new ArrayList<>(List.of("variable", name, "index"));
    words.addAll(values);
    define(words);
  }

  private static List<String> withFirstValue(List<String> loop) {
    var words = new ArrayList<>(loop);
    if (words.size() == 4 || words.indexOf("pad") == 4) {
      words.add(3, "1");
    }
    return words;
  }

  /** Applies {@code next}, which removes a variable that has no value left. */
  void advance(String name) {
    List<String> words = definitions.getOrDefault(name, List.of());
    boolean isLeft = words.size() > 4;
    if (isLeft && words.get(2).equals("loop")) {
      long next = Long.parseLong(words.get(3)) + 1;
      words.set(3, Long.toString(next));
      isLeft = next <= Long.parseLong(words.get(4));
    } else if (isLeft) {
      words.remove(3);
    }
    if (!isLeft) {
      definitions.remove(name);
    }
  }

  List<String> commands() {
    return definitions.values().stream().map(LammpsSyntax::line).toList();
  }
}
