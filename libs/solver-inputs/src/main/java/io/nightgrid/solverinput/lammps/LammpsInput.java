package io.nightgrid.solverinput.lammps;

import static java.util.stream.Collectors.toSet;

import io.nightgrid.solverinput.SourceLocation;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A LAMMPS input with its includes: what it reads, and whether it can be resumed. */
public final class LammpsInput {
  private static final String READS_A_FILE = "read_data|read_restart|molecule|read_dump|rerun";
  private static final String MAY_READ_A_FILE = "\\w+_coeff|pair_style|fix|variable|python";

  private final Path folder;
  private final List<LammpsCommand> commands;
  private final List<String> scripts;
  private final List<LammpsResumeObstacle> obstacles = new ArrayList<>();
  private final boolean pausesItself;

  private LammpsInput(Path folder, Path input, LammpsOptions options) {
    this.folder = folder;
    var variables = new LammpsConstantResolver(options.variables());
    var flat = new LammpsScriptFlattener(folder, variables);
    flat.include(input.normalize(), 0);
    commands = flat.commands.stream().map(command -> resolve(command, variables)).toList();
    scripts = List.copyOf(flat.followed.values());
    pausesItself = flat.includesPause;

    if (options.unsafe().isPresent()) {
      String reason =
          "the option %s is not known to resume safely".formatted(options.unsafe().get());
      obstacles.add(new LammpsResumeObstacle(new SourceLocation(input, 0), reason));
    }
    obstacles.addAll(flat.obstacles);
    Set<String> written = outputs();
    flat.followed.forEach(
        (command, name) -> {
          if (written.contains(name) || !variables.replace(command.word(1)).equals(name)) {
            obstacles.add(command.obstacle("this script changes during the run"));
          }
        });
    for (LammpsCommand command : commands) {
      LammpsCommandResumeCheck.whyNotResumable(command)
          .ifPresent(reason -> obstacles.add(command.obstacle(reason)));
    }
    new LammpsScriptResumeCheck(commands).obstacles(flat.repeatedRuns).forEach(obstacles::add);
  }

  /**
   * Reads an input as LAMMPS would from the folder that holds it. A file that can't be read is an
   * obstacle, and is left for LAMMPS to report.
   *
   * @param args the job's options for LAMMPS, such as {@code -var}
   */
  public static LammpsInput read(Path input, List<String> args) {
    return read(input.resolveSibling(""), input, args);
  }

  /** Reads a script that LAMMPS runs from another folder than its own. */
  public static LammpsInput read(Path workingFolder, Path script, List<String> args) {
    return new LammpsInput(workingFolder, script, LammpsOptions.parse(args));
  }

  private static LammpsCommand resolve(LammpsCommand command, LammpsConstantResolver variables) {
    List<String> words = command.words().stream().map(variables::replace).toList();
    return new LammpsCommand(command.location(), command.text(), words);
  }

  /** Returns the first thing that rules checkpoints out; nothing if the input can be resumed. */
  public Optional<LammpsResumeObstacle> obstacle() {
    return pausesItself ? Optional.empty() : obstacles.stream().findFirst();
  }

  /** Says whether Nightgrid can resume the input with no help from it. */
  public boolean canBeReplayed() {
    return obstacles.isEmpty();
  }

  /** Says whether the input includes {@code ${nightgrid_pause}}, and so can resume by itself. */
  public boolean pausesItself() {
    return pausesItself;
  }

  /** Says whether the input uses the simulated time, which a restart file may lack. */
  public boolean usesTime() {
    return commands.stream().anyMatch(LammpsScriptResumeCheck::usesTime);
  }

  /** Returns the script as one list, with no include and no command inside another. */
  public List<LammpsCommand> commands() {
    return commands;
  }

  /**
   * Returns the existing files that the input is known to read, without itself. Each is named as in
   * the input: by an absolute path, or relative to the input's folder.
   */
  public List<Path> files() {
    Set<String> written = outputs();
    Stream<String> named =
        commands.stream()
            .filter(command -> command.name().matches(READS_A_FILE + "|" + MAY_READ_A_FILE))
            .flatMap(LammpsInput::possibleFiles)
            .filter(word -> !written.contains(word));
    return Stream.concat(scripts.stream(), named)
        .distinct()
        .filter(word -> existing(folder, word).isPresent())
        .map(LammpsSyntax::path)
        .toList();
  }

  private static Stream<String> possibleFiles(LammpsCommand command) {
    // The first words of these are an ID, a group and a style.
    int skipped = command.name().equals("fix") ? 4 : command.name().equals("variable") ? 3 : 1;
    return command.words().stream().skip(skipped).filter(word -> !word.matches("[-+*.\\deE]+"));
  }

  /** Says whether the input reads nothing but {@link #files} and the potentials of LAMMPS. */
  public boolean filesAreComplete() {
    boolean readsPotential =
        commands.stream()
            .filter(command -> command.name().equals("pair_style"))
            .anyMatch(command -> !LammpsResumableStyles.STORED_PAIRS.contains(command.word(1)));
    String readers = READS_A_FILE + (readsPotential ? "|pair_coeff" : "");
    return obstacles.isEmpty()
        && commands.stream()
            .filter(command -> command.name().matches(readers))
            .flatMap(LammpsInput::possibleFiles)
            .noneMatch(word -> word.matches(".*[$*%].*"));
  }

  /** Returns the files that the input writes step after step, named as in the input. */
  private Set<String> outputs() {
    return commands.stream().flatMap(command -> command.output().stream()).collect(toSet());
  }

  static Optional<Path> existing(Path folder, String word) {
    try {
      return Optional.of(folder.resolve(LammpsSyntax.path(word)).normalize())
          .filter(Files::isRegularFile);
    } catch (InvalidPathException notAName) {
      return Optional.empty();
    }
  }
}
