package io.nightgrid.launcher.dialect;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.order.JobOrder;
import io.nightgrid.order.RunOrder;
import io.nightgrid.report.Outcome.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** LAMMPS, steered through three variables that the input honours. */
final class Lammps implements Dialect {
  private static final Pattern ERROR = Pattern.compile("ERROR( on proc \\d+)?: .*");
  private static final Pattern PROGRESS = Pattern.compile("Progress: *(\\d+(?:\\.\\d+)?) *%");
  private static final String LOG = "log.lammps";
  private static final int MAX_ERROR_CHARS = 800;

  private final InputPath input;
  private final List<String> args;
  private final Path workDir;
  private final LammpsDumps dumps;
  private @Nullable String error;
  private boolean errorMayGoOn;
  private OptionalDouble percentDone = OptionalDouble.empty();

  Lammps(InputPath input, List<String> args, Path workDir) {
    this.input = input;
    this.args = args;
    this.workDir = workDir;
    this.dumps = new LammpsDumps(workDir);
  }

  static Lammps of(RunOrder order, Path root, Path workDir) throws JobException {
    return new Lammps(scriptOf(order.job()), order.job().args(), workDir);
  }

  /** A restart deck is run in place of the input, from the input's folder, in every attempt. */
  static InputPath scriptOf(JobOrder job) throws JobException {
    InputPath input = InputPath.parse(job.input());
    JobOrder.RestartFrom from = job.restartFrom();
    if (from == null || from.deck() == null) {
      return input;
    }
    Path deck = InputPath.parseDeck(from.deck());
    return new InputPath(input.folder(), input.folder().relativize(deck).toString());
  }

  @Override
  public List<String> prepare(@Nullable Dump from) throws IOException, JobException {
    if (input.isNone()) {
      throw new JobException("A LAMMPS job needs an input script. Name it in spec.input.");
    }
    dumps.install();
    if (from != null) {
      keepLog();
    }
    var arguments = new ArrayList<>(List.of("-in", input.name()));
    arguments.addAll(List.of("-var", "nightgrid_resume", from == null ? "0" : "1"));
    arguments.addAll(List.of("-var", "nightgrid_restart", LammpsDumps.RESTART));
    arguments.addAll(List.of("-var", "nightgrid_pause", LammpsDumps.PAUSE));
    // Words after a -var would be taken as more values of that variable.
    if (!args.isEmpty() && !args.get(0).startsWith("-")) {
      throw new JobException(
          "LAMMPS takes options, but spec.args begins with \"%s\". Write, say, [-var, name, value]."
              .formatted(args.get(0)));
    }
    arguments.addAll(args);
    return arguments;
  }

  /** LAMMPS starts its log afresh, which would lose that of the attempts before. */
  private void keepLog() throws IOException {
    if (Files.exists(workDir.resolve(LOG))) {
      int number = 1;
      while (Files.exists(workDir.resolve(LOG + "." + number))) {
        number++;
      }
      Files.move(workDir.resolve(LOG), workDir.resolve(LOG + "." + number));
    }
  }

  @Override
  public Optional<Dumps> dumps() {
    return Optional.of(dumps);
  }

  @Override
  public synchronized void observe(String line) {
    if (errorMayGoOn && line.startsWith("Last ")) {
      error += "\n" + line;
    }
    errorMayGoOn = error == null && ERROR.matcher(line).matches();
    if (errorMayGoOn) {
      error = line;
    }
    Matcher progress = PROGRESS.matcher(line);
    if (progress.lookingAt()) {
      percentDone = OptionalDouble.of(Math.min(100, Double.parseDouble(progress.group(1))));
    }
  }

  @Override
  public synchronized OptionalDouble percentDone() {
    return percentDone;
  }

  @Override
  public synchronized Verdict judge(Exit exit) {
    if (error != null && !exit.isClean()) {
      return new Verdict(
          Kind.FAILED,
          "LAMMPS stopped on an error while running %s:\n%s"
              .formatted(
                  input.name(), error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS))),
          exit.failure().map(Exit.Rank::status).orElse(null));
    }
    return Verdict.wordless("LAMMPS", exit);
  }
}
