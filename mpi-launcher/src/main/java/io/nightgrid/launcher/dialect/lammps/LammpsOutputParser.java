package io.nightgrid.launcher.dialect.lammps;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.util.OptionalDouble;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads progress and errors from what LAMMPS prints. */
final class LammpsOutputParser {
  private static final Pattern ERROR = Pattern.compile("ERROR( on proc \\d+)?: .*");
  private static final Pattern PROGRESS = Pattern.compile("Progress: *(\\d+(?:\\.\\d+)?) *%");
  private static final Pattern THERMO_ROW = Pattern.compile(" *(\\d{1,18}) +-?\\d");

  /** What Nightgrid puts around a command of the user's, in which LAMMPS may find the error. */
  private static final Pattern WRAPPING =
      Pattern.compile("(print \"\"\")?(begin \\d+ \\S+ )?(.*?)( \"\"\" \\w+ \\.nightgrid/.*)?");

  private static final String LAST_COMMAND = "Last command: ";
  private static final int MAX_ERROR_CHARS = 800;

  private final String script;
  private final LongFunction<OptionalDouble> percentAtStep;
  private @Nullable String error;
  private boolean errorMayGoOn;
  private OptionalDouble printed = OptionalDouble.empty();
  private OptionalDouble counted = OptionalDouble.empty();

  LammpsOutputParser(String script, LongFunction<OptionalDouble> percentAtStep) {
    this.script = script;
    this.percentAtStep = percentAtStep;
  }

  synchronized void onOutputLine(String line) {
    if (errorMayGoOn && line.startsWith(LAST_COMMAND)) {
      Matcher command = WRAPPING.matcher(line.substring(LAST_COMMAND.length()));
      error += "\n" + (command.matches() ? LAST_COMMAND + command.group(3).strip() : line);
    } else if (errorMayGoOn && line.startsWith("Last ")) {
      error += "\n" + line;
    }
    errorMayGoOn = error == null && ERROR.matcher(line).matches();
    if (errorMayGoOn) {
      error = line;
    }
    Matcher progress = PROGRESS.matcher(line);
    Matcher row = THERMO_ROW.matcher(line);
    if (progress.lookingAt()) {
      printed = OptionalDouble.of(Math.min(100, Double.parseDouble(progress.group(1))));
    } else if (row.lookingAt()) {
      reached(Long.parseLong(row.group(1)));
    }
  }

  private void reached(long step) {
    OptionalDouble percent = percentAtStep.apply(step);
    counted = percent.orElse(-1) > counted.orElse(-1) ? percent : counted;
  }

  /** A percentage that the input prints is preferred to one computed from its steps. */
  synchronized OptionalDouble percentDone() {
    return printed.isPresent() ? printed : counted;
  }

  synchronized AttemptVerdict classifyExit(SolverExit exit) {
    if (error != null && !exit.isClean()) {
      return new AttemptVerdict(
          Kind.FAILED,
          "LAMMPS stopped on an error while running %s:\n%s"
              .formatted(script, error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS))),
          exit.firstFailure().map(SolverExit.Rank::status).orElse(null));
    }
    return AttemptVerdict.unexplainedExit("LAMMPS", exit);
  }
}
