package io.nightgrid.solverinput.lammps;

import static io.nightgrid.solverinput.lammps.LammpsSyntax.MARK;

import io.nightgrid.solverinput.SourceLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns a script into one list of commands that does the same, so that a jump can reach any place
 * in it. Includes are copied in, and the commands inside {@code if} and {@code run every} get lines
 * of their own.
 */
final class LammpsScriptFlattener {
  /** LAMMPS itself nests no deeper. */
  private static final int MAX_DEPTH = 16;

  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_COMMANDS = 200_000;

  final List<LammpsCommand> commands = new ArrayList<>();
  final List<LammpsResumeObstacle> obstacles = new ArrayList<>();

  /** The {@code include} and {@code jump} commands that were followed, and the files they named. */
  final Map<LammpsCommand, String> followed = new LinkedHashMap<>();

  /** The {@code run} commands with the keyword {@code every}. */
  final List<LammpsCommand> repeatedRuns = new ArrayList<>();

  boolean includesPause;

  private final Path folder;
  private final LammpsConstantResolver variables;
  private int labels;
  private long bytes;

  LammpsScriptFlattener(Path folder, LammpsConstantResolver variables) {
    this.folder = folder;
    this.variables = variables;
  }

  /** Adds a file, and those to which it jumps. The end of any of them ends the include. */
  void include(Path file, int depth) {
    var scope = new Scope(depth);
    scope.prefixOf(file);
    String end = newLabel();
    for (int next = 0; next < scope.files.size(); next++) {
      Path current = scope.files.get(next);
      var start = new SourceLocation(current, 0);
      if (next > 0) {
        addGenerated(start, "jump SELF " + end);
      }
      addGenerated(start, "label " + scope.prefixOf(current) + MARK);
      read(current).forEach(command -> add(command, scope));
    }
    addGenerated(new SourceLocation(file, 0), "label " + end);
  }

  private List<LammpsCommand> read(Path file) {
    String reason = "the script with its includes has more than 16 MiB or 200,000 commands";
    try {
      bytes += Files.size(file);
      if (bytes <= MAX_BYTES && commands.size() <= MAX_COMMANDS) {
        return LammpsSyntax.commands(file);
      }
    } catch (IOException e) {
      reason = "the file can't be read";
    }
    obstacles.add(new LammpsResumeObstacle(new SourceLocation(file, 0), reason));
    return List.of();
  }

  private void add(LammpsCommand command, Scope scope) {
    variables.observe(command);
    switch (command.name()) {
      case "include" -> addInclude(command, scope);
      case "jump" -> addJump(command, scope);
      case "label" -> addRewritten(command, "label " + scope.prefixOf(command) + command.word(1));
      case "if" -> addIf(command, scope);
      case "run" -> addRun(command, scope);
      default -> commands.add(command);
    }
  }

  private void addInclude(LammpsCommand command, Scope scope) {
    if (command.word(1).equals("${nightgrid_pause}")) {
      includesPause = true;
    } else if (scope.depth >= MAX_DEPTH) {
      obstacles.add(command.obstacle("includes are nested too deeply"));
    } else {
      follow(command).ifPresent(file -> include(file, scope.depth + 1));
    }
  }

  private void addJump(LammpsCommand command, Scope scope) {
    Optional<Path> file =
        command.word(1).equals("SELF") ? Optional.of(command.location().file()) : follow(command);
    String label = command.words().size() > 2 ? command.word(2) : MARK;
    file.ifPresent(target -> addRewritten(command, "jump SELF " + scope.prefixOf(target) + label));
  }

  private Optional<Path> follow(LammpsCommand command) {
    String name = variables.replace(command.word(1));
    Optional<Path> file = LammpsInput.existing(folder, name);
    if (file.isPresent()) {
      followed.put(command, name);
    } else {
      String why = name.contains("$") ? "is named only during the run" : "does not exist";
      obstacles.add(command.obstacle("the script %s %s".formatted(LammpsSyntax.text(name), why)));
    }
    return file;
  }

  /** Each branch is its keyword, a condition unless it is "else", and commands. */
  private void addIf(LammpsCommand command, Scope scope) {
    SourceLocation at = command.location();
    if (!command.word(2).equals("then")) {
      obstacles.add(command.obstacle("the if command has no \"then\" after its condition"));
      return;
    }
    String end = newLabel();
    String otherwise = addCondition(at, command.word(1));
    for (int index = 3; index < command.words().size(); index++) {
      String word = command.word(index);
      if (word.equals("elif") || word.equals("else")) {
        addGenerated(at, "jump SELF " + end);
        addGenerated(at, "label " + otherwise);
        otherwise = word.equals("elif") ? addCondition(at, command.word(++index)) : newLabel();
      } else {
        addNested(at, word, scope);
      }
    }
    addGenerated(at, "label " + otherwise);
    addGenerated(at, "label " + end);
  }

  /** Returns the label at which the script goes on if the condition is false. */
  private String addCondition(SourceLocation at, String condition) {
    String otherwise = newLabel();
    // LAMMPS has no empty command, so a label that nothing seeks stands for one.
    addGenerated(
        at,
        "if \"\"\"%s \"\"\" then \"label %sthen\" else \"jump SELF %s\""
            .formatted(condition.replace('\n', ' '), MARK, otherwise));
    return otherwise;
  }

  private void addNested(SourceLocation at, String line, Scope scope) {
    String text = LammpsSyntax.withoutComment(line);
    if (!text.isEmpty()) {
      add(LammpsCommand.of(at, text), scope);
    }
  }

  /** LAMMPS does "run N every M" as runs of M steps, and always sets up the first of them. */
  private void addRun(LammpsCommand command, Scope scope) {
    int every = command.words().indexOf("every");
    if (every < 2) {
      commands.add(command);
      return;
    }
    repeatedRuns.add(command);
    SourceLocation at = command.location();
    var keywords = new ArrayList<>(command.words().subList(2, every));
    String base = keywords.remove("upto") ? "0" : "$(step)";
    addNested(at, "variable nightgrid_end equal %s+%s".formatted(base, command.word(1)), scope);
    addNested(at, "variable nightgrid_every equal " + command.word(every + 1), scope);
    String over = "step+v_nightgrid_every-v_nightgrid_end";
    String run =
        "run $(v_nightgrid_every-(%s>0)*(%s)) %s".formatted(over, over, String.join(" ", keywords));
    List<String> between =
        command.words().stream().skip(every + 2L).filter(word -> !word.equals("NULL")).toList();
    addNested(at, run + " pre yes", scope);
    String again = newLabel();
    addGenerated(at, "label " + again);
    between.forEach(line -> addNested(at, line, scope));
    String done = addCondition(at, "$(step) < ${nightgrid_end}");
    addNested(at, run, scope);
    addGenerated(at, "jump SELF " + again);
    addGenerated(at, "label " + done);
  }

  private void addRewritten(LammpsCommand original, String text) {
    commands.add(LammpsCommand.of(original.location(), text));
  }

  private void addGenerated(SourceLocation at, String text) {
    commands.add(new LammpsCommand(at, LammpsSyntax.marked(text), LammpsSyntax.words(text)));
  }

  private String newLabel() {
    return MARK + labels++ + "/";
  }

  /** One include: the files that it reaches, each with a prefix that keeps its labels apart. */
  private final class Scope {
    final int depth;
    final List<Path> files = new ArrayList<>();
    private final List<String> prefixes = new ArrayList<>();

    Scope(int depth) {
      this.depth = depth;
    }

    String prefixOf(LammpsCommand command) {
      return prefixOf(command.location().file());
    }

    String prefixOf(Path file) {
      if (!files.contains(file)) {
        prefixes.add(depth == 0 && files.isEmpty() ? "" : newLabel());
        files.add(file);
      }
      return prefixes.get(files.indexOf(file));
    }
  }
}
