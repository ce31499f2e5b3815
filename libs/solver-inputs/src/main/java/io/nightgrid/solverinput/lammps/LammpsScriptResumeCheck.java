package io.nightgrid.solverinput.lammps;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds commands that are safe alone, but not with what else the script does. */
final class LammpsScriptResumeCheck {
  private static final Pattern TIME = Pattern.compile("(?<![\\w{])time\\b");
  private static final Pattern CHANGES_BOX =
      Pattern.compile("deform|box/relax|press/berendsen|np[th].*");

  private final List<LammpsCommand> commands;

  LammpsScriptResumeCheck(List<LammpsCommand> commands) {
    this.commands = commands;
  }

  Stream<LammpsResumeObstacle> obstacles(List<LammpsCommand> repeatedRuns) {
    return Stream.of(
            nextWithoutJump(),
            edgeOfChangingBox(),
            timeWithConstraints(),
            hybridWithoutCoefficients(),
            loneMinimization(),
            repeatedRuns.stream()
                .findFirst()
                .filter(run -> has(command -> command.isFix("halt")))
                .map(
                    toObstacle("run with \"every\" is not known to resume safely beside fix halt")))
        .flatMap(Optional::stream);
  }

  /** A variable that runs out makes LAMMPS skip the next jump, and no restart file says so. */
  private Optional<LammpsResumeObstacle> nextWithoutJump() {
    Optional<LammpsCommand> open = Optional.empty();
    for (LammpsCommand command : commands) {
      if (command.name().equals("next")) {
        open = Optional.of(command);
      } else if (command.name().equals("jump") && !command.isGenerated()) {
        open = Optional.empty();
      } else if (open.isPresent() && command.name().matches("jump|if|run|minimize")) {
        return open.map(toObstacle("a run or an if comes between this next command and its jump"));
      }
    }
    return Optional.empty();
  }

  /** EDGE stands for the box as it was, and after a resume it would stand for the box as it is. */
  private Optional<LammpsResumeObstacle> edgeOfChangingBox() {
    if (!has(LammpsScriptResumeCheck::changesBox)) {
      return Optional.empty();
    }
    Set<String> usedLater =
        commands.stream()
            .filter(command -> command.name().matches("fix|compute|dump_modify|variable|region"))
            .flatMap(command -> command.words().stream().skip(2))
            .flatMap(Pattern.compile("[(),]")::splitAsStream)
            .collect(Collectors.toSet());
    return first(
            command ->
                command.words().contains("EDGE")
                    && !command.isFix("wall/reflect")
                    && (command.name().equals("fix") || usedLater.contains(command.word(1))))
        .map(toObstacle("EDGE would move at a resume, because the box changes"));
  }

  private static boolean changesBox(LammpsCommand command) {
    return switch (command.name()) {
      case "fix" -> CHANGES_BOX.matcher(command.word(3)).matches();
      case "boundary" -> command.words().stream().skip(1).anyMatch(side -> !side.matches("[pf]+"));
      default -> command.name().matches("change_box|replicate");
    };
  }

  /** The simulated time is put back by way of a minimization, which these fixes refuse. */
  private Optional<LammpsResumeObstacle> timeWithConstraints() {
    return first(LammpsScriptResumeCheck::usesTime)
        .filter(use -> has(command -> command.isFix("shake", "rattle")))
        .map(
            toObstacle(
                "\"time\" would begin again after a resume, as the input has fix shake or rattle"));
  }

  static boolean usesTime(LammpsCommand command) {
    return TIME.matcher(LammpsCommandResumeCheck.formulasOf(command)).find()
        || (command.name().equals("dump_modify") && command.words().contains("time"));
  }

  private Optional<LammpsResumeObstacle> hybridWithoutCoefficients() {
    return Stream.of("pair", "bond", "angle", "dihedral", "improper")
        .filter(force -> !has(command -> command.name().equals(force + "_coeff")))
        .flatMap(force -> first(command -> needsCoefficients(command, force)).stream())
        .findFirst()
        .map(
            toObstacle(
                "no restart file holds the coefficients that this style gets from a data file"));
  }

  private static boolean needsCoefficients(LammpsCommand command, String force) {
    Set<String> stored =
        force.equals("pair")
            ? LammpsResumableStyles.STORED_PAIRS
            : LammpsResumableStyles.STORED_BONDED;
    return command.name().equals(force + "_style") && !stored.contains(command.word(1));
  }

  private Optional<LammpsResumeObstacle> loneMinimization() {
    List<LammpsCommand> work =
        commands.stream()
            .filter(
                command -> command.name().matches("run|minimize|jump") && !command.isGenerated())
            .toList();
    return work.size() == 1 && work.get(0).name().equals("minimize")
        ? Optional.of(work.get(0))
            .map(toObstacle("a minimization can't be interrupted, and the input does nothing else"))
        : Optional.empty();
  }

  private boolean has(Predicate<LammpsCommand> test) {
    return first(test).isPresent();
  }

  private Optional<LammpsCommand> first(Predicate<LammpsCommand> test) {
    return commands.stream().filter(test).findFirst();
  }

  private static Function<LammpsCommand, LammpsResumeObstacle> toObstacle(String reason) {
    return command -> command.obstacle(reason);
  }
}
