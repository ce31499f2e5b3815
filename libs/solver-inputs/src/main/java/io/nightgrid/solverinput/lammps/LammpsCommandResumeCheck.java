package io.nightgrid.solverinput.lammps;

import static io.nightgrid.solverinput.lammps.LammpsResumableStyles.setOf;
import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says of one command whether a run can be resumed through it. */
public final class LammpsCommandResumeCheck {
  private static final String UNKNOWN = "%s is not known to resume safely";

  /** For each command that has styles: which word names the style, and those that are safe. */
  private static final Map<String, Styles> STYLES =
      Map.ofEntries(
          entry("fix", new Styles(3, LammpsResumableStyles.FIXES)),
          entry("compute", new Styles(3, LammpsResumableStyles.COMPUTES)),
          entry("dump", new Styles(3, LammpsResumableStyles.DUMPS)),
          entry("variable", new Styles(2, LammpsResumableStyles.VARIABLES)),
          entry("atom_style", new Styles(1, LammpsResumableStyles.ATOMS)),
          entry("kspace_style", new Styles(1, LammpsResumableStyles.KSPACE)),
          entry("run_style", new Styles(1, setOf("verlet"))),
          entry("shell", new Styles(1, setOf("mkdir sleep"))));

  /** Keywords that give a safe command or style a state that no restart file holds. */
  private static final Map<String, Set<String>> UNSAFE_KEYWORDS =
      Map.ofEntries(
          entry("fix ave/chunk", setOf("running window overwrite")),
          entry("fix ave/histo", setOf("running window overwrite")),
          entry("fix ave/time", setOf("running window overwrite")),
          entry("fix balance", setOf("out")),
          entry("fix deposit", setOf("rigid shake")),
          entry("fix halt", setOf("tlimit diskfree")),
          entry("fix langevin", setOf("gjf tally")),
          entry("fix rigid", setOf("infile langevin reinit")),
          entry("fix rigid/nve", setOf("infile langevin reinit")),
          entry("fix rigid/nve/small", setOf("infile langevin reinit")),
          entry("fix rigid/small", setOf("infile langevin reinit")),
          entry("fix wall/gran", setOf("wiggle")),
          entry("compute chunk/atom", setOf("once")),
          entry("compute displace/atom", setOf("refresh")),
          entry("compute msd", setOf("average")),
          entry("dump_modify", setOf("LAST at fileper header maxfiles nfile refresh units")),
          entry("group", setOf("dynamic")),
          entry("read_data", setOf("fix")));

  private static final Pattern UNSAFE_FORMULA =
      Pattern.compile("(?<![\\w{])((random|normal|next)(?=\\()|elapsed\\b)");
  private static final Pattern UNAPPENDABLE = Pattern.compile("%|\\.(bin|gz|zst|mpiio)$");

  private LammpsCommandResumeCheck() {}

  public static Optional<String> whyNotResumable(LammpsCommand command) {
    return unknownName(command)
        .or(() -> unsafeKeyword(command))
        .map(UNKNOWN::formatted)
        .or(() -> unsafeFormula(command))
        .or(() -> unsafeOutput(command))
        .map(LammpsSyntax::text);
  }

  private static Optional<String> unknownName(LammpsCommand command) {
    String name = command.name();
    if (!isSetting(name) && !LammpsResumableStyles.ACTIONS.contains(name)) {
      return Optional.of("the command " + name);
    }
    Styles styles = STYLES.get(name);
    Stream<String> unknown =
        styles == null
            ? unknownForces(command)
            : Stream.of(command.word(styles.index())).filter(s -> !styles.safe().contains(s));
    return unknown.findFirst().map(style -> name + " " + style);
  }

  /** Says whether the launcher must record a command, to give it again at a resume. */
  public static boolean isSetting(String name) {
    return LammpsResumableStyles.SETTINGS.contains(name)
        || LammpsResumableStyles.BEFORE_BOX.contains(name)
        || LammpsResumableStyles.MAKE_BOX.contains(name);
  }

  private static Stream<String> unknownForces(LammpsCommand command) {
    String style = command.word(1);
    if (command.name().equals("pair_style")) {
      // The words of a hybrid style that begin with a small letter name its parts.
      List<String> parts = style.startsWith("hybrid") ? command.words() : List.of("", style);
      return parts.stream()
          .skip(1)
          .filter(part -> part.equals(style) || part.matches("(?!linear|spline|lookup)[a-z].*"))
          .filter(part -> !LammpsResumableStyles.STORED_PAIRS.contains(part))
          .filter(part -> !LammpsResumableStyles.REPLAYED_PAIRS.contains(part));
    }
    return command.name().matches("(bond|angle|dihedral|improper)_style")
        ? command.words().stream()
            .skip(1)
            .filter(part -> part.matches("(?!linear|spline|nocoeff)[a-z$].*"))
            .filter(part -> !LammpsResumableStyles.STORED_BONDED.contains(part))
            .filter(part -> !LammpsResumableStyles.REPLAYED_BONDED.contains(part))
        : Stream.empty();
  }

  private static Optional<String> unsafeKeyword(LammpsCommand command) {
    boolean styled = command.name().equals("fix") || command.name().equals("compute");
    String subject = styled ? command.name() + " " + command.word(3) : command.name();
    if (subject.equals("dump_modify") && command.after("flush").equals(Optional.of("no"))) {
      return Optional.of("dump_modify with \"flush no\"");
    }
    if (isSetting(command.name()) && command.text().contains(LammpsSyntax.TRIPLE_QUOTE)) {
      return Optional.of(subject + " with triple quotes");
    }
    return command.words().stream()
        .skip(styled ? 4 : 2)
        .filter(UNSAFE_KEYWORDS.getOrDefault(subject, Set.of())::contains)
        .findFirst()
        .map(keyword -> "%s with \"%s\"".formatted(subject, keyword));
  }

  private static Optional<String> unsafeFormula(LammpsCommand command) {
    return UNSAFE_FORMULA
        .matcher(formulasOf(command))
        .results()
        .findFirst()
        .map(MatchResult::group)
        .map("\"%s\" in a formula would begin again after a resume"::formatted);
  }

  /** Returns the part of a command in which LAMMPS may evaluate keywords and functions. */
  static String formulasOf(LammpsCommand command) {
    if (command.name().equals("variable") || command.name().equals("thermo_style")) {
      return String.join(" ", command.words().stream().skip(2).toList());
    }
    int first = command.text().indexOf("$(");
    return first < 0 ? "" : command.text().substring(first);
  }

  private static Optional<String> unsafeOutput(LammpsCommand command) {
    String file = command.output().orElse("");
    if (file.startsWith("/") && !file.equals("/dev/null")) {
      return Optional.of(
          "%s is outside the job's folder, so a resume would repeat its rows".formatted(file));
    }
    boolean isOneFile = command.name().equals("dump") && !file.contains("*");
    return isOneFile && UNAPPENDABLE.matcher(file).find()
        ? Optional.of("the dump %s can't be continued after a resume".formatted(file))
        : Optional.empty();
  }

  private record Styles(int index, Set<String> safe) {}
}
