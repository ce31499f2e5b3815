package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The settings that LAMMPS has been given, in order and with their variables replaced. What a later
 * command has undone is dropped, so that a loop doesn't make the list grow.
 */
final class LammpsSettingsJournal {
  private static final SourceLocation UNKNOWN = new SourceLocation(Path.of(""), 0);

  final LammpsVariableTable variables = new LammpsVariableTable();
  private final List<LammpsCommand> entries = new ArrayList<>();

  static LammpsCommand parse(String line) {
    return LammpsCommand.of(UNKNOWN, line.strip());
  }

  /** Applies one line of the journal, and returns the line as a command. */
  LammpsCommand apply(String line) {
    if (line.startsWith("string ")) {
      // The value is the rest of the line, up to the space that ends every line.
      String[] parts = line.substring(0, line.length() - 1).split(" ", 3);
      return apply(LammpsSyntax.line(List.of("variable", parts[1], "string", parts[2])));
    }
    LammpsCommand command = parse(line);
    switch (command.name()) {
      case "variable" -> variables.define(command.words());
      case "next" -> command.words().stream().skip(1).forEach(variables::advance);
      case "clear" -> entries.removeIf(entry -> !entry.name().equals("echo"));
      case "unfix", "uncompute", "undump" -> remove(command.name().substring(2), command);
      default -> add(command);
    }
    return command;
  }

  private void add(LammpsCommand command) {
    String name = command.name();
    if (name.equals("region") && command.word(2).equals("delete")) {
      remove(name, command);
      return;
    }
    if (name.equals("fix")) {
      replaceFix(command);
    } else if (name.equals("thermo_style")) {
      replaceThermoStyle();
    } else if (name.matches("(pair|bond|angle|dihedral|improper|kspace)_style")) {
      replaceForce(command);
    } else if (!name.matches("lattice|region|compute|dump")) {
      entries.removeIf(entry -> entry.text().equals(command.text()));
    }
    entries.add(command);
  }

  /** A fix that is defined again keeps its place among the fixes, which its first entry holds. */
  private void replaceFix(LammpsCommand command) {
    List<Integer> earlier = definitionsOf("fix", command.word(1));
    if (!earlier.isEmpty()) {
      int last = earlier.get(earlier.size() - 1);
      dropModifications(last);
      // LAMMPS would check an earlier fix deform against the restart file, and refuse it.
      if ((earlier.size() > 1 || command.isFix("deform")) && !isMentionedAfter(last)) {
        entries.remove(last);
      }
    }
  }

  /** A new style resets thermo_modify, except the temperature that it gave to the pressure. */
  private void replaceThermoStyle() {
    Predicate<LammpsCommand> isModify = entry -> entry.name().equals("thermo_modify");
    entries.removeIf(entry -> entry.name().equals("thermo_style"));
    entries.removeIf(isModify.and(entry -> entry.after("temp").isEmpty()));
    entries.replaceAll(entry -> isModify.test(entry) ? onlyTemperature(entry) : entry);
  }

  private static LammpsCommand onlyTemperature(LammpsCommand modify) {
    return parse("thermo_modify temp " + modify.after("temp").orElseThrow());
  }

  /** Only a pair style that is named again keeps its coefficients. */
  private void replaceForce(LammpsCommand style) {
    boolean isSamePair =
        style.name().equals("pair_style")
            && entries.stream()
                .filter(entry -> entry.name().equals("pair_style"))
                .anyMatch(entry -> entry.word(1).equals(style.word(1)));
    if (!isSamePair) {
      entries.removeIf(entry -> entry.name().startsWith(style.name().replace("style", "")));
    } else if (style.word(1).startsWith("hybrid")) {
      entries.removeIf(entry -> entry.name().matches("pair_style|pair_coeff"));
      entries.removeIf(entry -> entry.name().equals("pair_modify") && entry.word(1).equals("pair"));
    }
  }

  /** A definition stays, with its removal after it, while a later entry can't do without it. */
  private void remove(String kind, LammpsCommand removal) {
    List<Integer> definitions = definitionsOf(kind, removal.word(1));
    if (definitions.isEmpty() || isMentionedAfter(definitions.get(0))) {
      entries.add(removal);
      return;
    }
    for (int i = definitions.size() - 1; i >= 0; i--) {
      int index = definitions.get(i);
      dropModifications(index);
      entries.remove(index);
    }
  }

  /** Returns where something has been defined since it was last removed. */
  private List<Integer> definitionsOf(String kind, String id) {
    var found = new ArrayList<Integer>();
    for (int index = 0; index < entries.size(); index++) {
      LammpsCommand entry = entries.get(index);
      if (!entry.word(1).equals(id)) {
        continue;
      }
      boolean isKind = entry.name().equals(kind);
      if (entry.name().equals("un" + kind) || (isKind && entry.word(2).equals("delete"))) {
        found.clear();
      } else if (isKind) {
        found.add(index);
      }
    }
    return found;
  }

  private void dropModifications(int definition) {
    entries.subList(definition + 1, entries.size()).removeIf(modifies(entries.get(definition)));
  }

  /** A thermostat or a barostat brings computes of its own, which go with it. */
  private static Predicate<LammpsCommand> modifies(LammpsCommand definition) {
    String id = definition.word(1);
    List<String> computes =
        definition.name().equals("fix") ? List.of(id + "_temp", id + "_press") : List.of();
    return entry ->
        (entry.name().equals(definition.name() + "_modify") && entry.word(1).equals(id))
            || (entry.name().equals("compute_modify") && computes.contains(entry.word(1)));
  }

  private boolean isMentionedAfter(int index) {
    LammpsCommand definition = entries.get(index);
    String forms =
        switch (definition.name()) {
          case "fix" -> "f_%1$s(\\[.*)?|(c_)?%1$s_(temp|press)(\\[.*)?";
          case "compute" -> "(c_)?%s(\\[.*)?";
          case "region" -> "%s";
          default -> "(?!)";
        };
    var mention = Pattern.compile(forms.formatted(Pattern.quote(definition.word(1))));
    return entries.subList(index + 1, entries.size()).stream()
        .filter(modifies(definition).negate())
        .filter(entry -> entry.name().matches("(fix|compute|dump|region|thermo_).*"))
        .flatMap(entry -> entry.words().stream().skip(2))
        .anyMatch(mention.asMatchPredicate());
  }

  List<LammpsCommand> entries() {
    return List.copyOf(entries);
  }

  /** Returns the present definition of each fix or of each dump. */
  List<LammpsCommand> active(String kind) {
    var active = new LinkedHashMap<String, LammpsCommand>();
    String removal = "un" + kind;
    for (LammpsCommand entry : entries) {
      if (entry.name().equals(kind)) {
        active.put(entry.word(1), entry);
      } else if (entry.name().equals(removal)) {
        active.remove(entry.word(1));
      }
    }
    return List.copyOf(active.values());
  }

  /** Says whether a definition that is given again would be scaled by another lattice. */
  boolean hasLatticeAfter(LammpsCommand definition) {
    return entries.subList(entries.lastIndexOf(definition), entries.size()).stream()
        .anyMatch(entry -> entry.name().equals("lattice"));
  }
}
