package io.nightgrid.bridge.line;

import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.protocol.order.SolverCapabilities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The words after {@code nightgrid run}, in the terms of a DynaJob.
 *
 * @param ranks what the line asks of its MPI launcher; null if it doesn't say
 */
public record SolverLine(
    SiteSolver solver, String input, List<String> args, @Nullable Integer ranks) {
  public static final String MPI_LAUNCHERS = "mpirun|mpiexec(?:\\.hydra)?|srun|blaunch";
  private static final Pattern RANKS =
      Pattern.compile("(?:^| )(?:--?np?|--ntasks)[ =]?(\\d{1,6})(?: |$)");

  public static boolean beginsWithLauncher(List<String> words) {
    return words.get(0).matches("(.*/)?(" + MPI_LAUNCHERS + ")");
  }

  /**
   * Reads a line.
   *
   * @param solverOf finds the Solver that a word stands for
   * @throws BridgeException with a clause that says why the line can't run on desktops
   */
  public static SolverLine parse(
      List<String> words, Function<String, Optional<SiteSolver>> solverOf) {
    int last = beginsWithLauncher(words) ? words.size() - 1 : 0;
    for (int at = 0; at <= last; at++) {
      SiteSolver solver = solverOf.apply(words.get(at)).orElse(null);
      if (solver != null) {
        var args = new ArrayList<>(words.subList(at + 1, words.size()));
        String input = takeInput(solver, args);
        Matcher ranks = RANKS.matcher(String.join(" ", words.subList(0, at)));
        return new SolverLine(
            solver, input, args, ranks.find() ? Integer.valueOf(ranks.group(1)) : null);
      }
    }
    throw new BridgeException("its line runs no program that is a Solver of this site");
  }

  /** Removes the words that the dialect adds by itself, and returns the input. */
  private static String takeInput(SiteSolver solver, List<String> args) {
    SolverCapabilities capabilities = SolverCapabilities.of(solver.order());
    if (!capabilities.checkpoints()) {
      throw new BridgeException("Solver %s takes no checkpoints".formatted(solver.order().name()));
    }
    String input =
        switch (capabilities.inputFormat()) {
          case LS_DYNA -> takeWord(args, "[iI]=.+").map(word -> word.substring(2)).orElse("");
          case LAMMPS -> takeValue(args, "-in?").orElse("");
          case OTHER -> takeDeclared(solver, args);
        };
    String name = input.replaceFirst("^(\\./)+(?=.)", "");
    if (name.isEmpty() || name.contains("/")) {
      throw new BridgeException("its line names no input in the working directory");
    }
    return name;
  }

  /** Matches the line with the arguments that a Custom Solver declares, in any order. */
  private static String takeDeclared(SiteSolver solver, List<String> args) {
    List<String> declared = Objects.requireNonNull(solver.order().custom()).args();
    var given = new HashMap<String, String>();
    for (int at = 0; at < declared.size(); at++) {
      String word = declared.get(at);
      if (word.startsWith("-")
          && at + 1 < declared.size()
          && declared.get(at + 1).startsWith("{")) {
        String placeholder = declared.get(++at);
        takeValue(args, Pattern.quote(word)).ifPresent(value -> given.put(placeholder, value));
      } else if (word.startsWith("{")) {
        takeWord(args, "[^-].*").ifPresent(value -> given.put(word, value));
      } else if (takeWord(args, Pattern.quote(word)).isEmpty()) {
        throw mismatch(declared);
      }
    }
    if (!declared.contains("{input}") && !declared.contains("{stem}")) {
      return ".";
    }
    String stem = given.getOrDefault("{stem}", "");
    String defaultInput =
        Objects.requireNonNullElse(solver.inputName(), "").replace("{stem}", stem);
    String input = given.getOrDefault("{input}", defaultInput);
    // With another stem, the outputs would get other names than the line gives them.
    if (declared.contains("{stem}") && !input.replaceFirst("\\.[^.]*$", "").equals(stem)) {
      throw mismatch(declared);
    }
    return input;
  }

  private static BridgeException mismatch(List<String> declared) {
    return new BridgeException(
        "its line lacks the Solver's arguments: " + String.join(" ", declared));
  }

  private static Optional<String> takeWord(List<String> args, String argRegex) {
    Optional<String> word = args.stream().filter(arg -> arg.matches(argRegex)).findFirst();
    word.ifPresent(args::remove);
    return word;
  }

  private static Optional<String> takeValue(List<String> args, String option) {
    for (int at = 0; at + 1 < args.size(); at++) {
      if (args.get(at).matches(option)) {
        args.remove(at);
        return Optional.of(args.remove(at));
      }
    }
    return Optional.empty();
  }
}
