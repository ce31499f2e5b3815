package io.nightgrid.launcher.dialect.custom;

import io.nightgrid.launcher.dialect.Dialect.CommandStep;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.process.StepCommandRunner;
import io.nightgrid.launcher.process.StepCommandRunner.StepResult;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a Custom dialect's arguments and shell texts into commands, and runs the short ones. */
final class CustomStepRunner {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(input|stem|ranks|position)}");
  private static final Pattern PERCENT = Pattern.compile("\\d+(\\.\\d*)?([eE][-+]?\\d+)?%?");
  private static final int OUTPUT_CHARS = 64 * 1024;
  private static final Duration PROGRESS_LIMIT = Duration.ofSeconds(20);
  private static final Duration STEP_LIMIT = Duration.ofMinutes(10);

  private final RunOrder order;
  private final CustomDialectOrder custom;
  private final Path workDir;
  private final StepCommandRunner runner;
  private final Map<String, String> values;
  private final Path outputFile;
  private final Path startedFile;
  private final StringBuilder output = new StringBuilder();
  private final BackoffPollTimer progressTimer = new BackoffPollTimer(Duration.ofSeconds(10));
  private OptionalDouble latestProgress = OptionalDouble.empty();

  CustomStepRunner(RunOrder order, CustomDialectOrder custom, RunDirectoryLayout layout) {
    this.order = order;
    this.custom = custom;
    this.workDir = layout.workDir();
    this.runner = new StepCommandRunner(order, layout);
    String name = layout.inputArgument();
    String ranks = Integer.toString(order.solver().mpi() == null ? 1 : order.gang().ranks());
    this.values =
        Map.of("input", name, "stem", name.replaceFirst("(?<=[^/])\\.[^./]+$", ""), "ranks", ranks);
    this.outputFile = layout.scratch().resolve("solver-output");
    this.startedFile = layout.scratch().resolve("solver-started");
  }

  /** Fills in the placeholders of arguments. A placeholder within a value is left as it is. */
  List<String> fill(List<String> arguments, String position) {
    Function<MatchResult, String> value =
        found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), position));
    return arguments.stream().map(word -> PLACEHOLDER.matcher(word).replaceAll(value)).toList();
  }

  /** Returns the command for a shell text, which ends at the first of its commands to fail. */
  CommandStep step(String name, String text, String position) {
    var variables = new HashMap<String, String>();
    variables.put("NIGHTGRID_STEM", values.getOrDefault("stem", ""));
    variables.put("NIGHTGRID_RANKS", values.getOrDefault("ranks", ""));
    variables.put("NIGHTGRID_POSITION", position);
    variables.put("NIGHTGRID_OUTPUT", outputFile.toString());
    variables.put("NIGHTGRID_STARTED", startedFile.toString());
    return new CommandStep(name, List.of("/bin/sh", "-ec", text, name), workDir, variables);
  }

  synchronized void markStart() throws IOException {
    output.setLength(0);
    Files.deleteIfExists(startedFile);
    Files.createFile(startedFile);
  }

  /** Keeps the end of the solver's output for the steps to read. */
  synchronized void onOutputLine(String line) {
    output.append(line).append('\n');
    if (output.length() > 2 * OUTPUT_CHARS) {
      output.delete(0, output.indexOf("\n", output.length() - OUTPUT_CHARS) + 1);
    }
  }

  private synchronized String outputTail() {
    return output.toString();
  }

  StepResult run(String name, String text, String position) throws IOException {
    return run(step(name, text, position), STEP_LIMIT);
  }

  private StepResult run(CommandStep step, Duration limit) throws IOException {
    Files.writeString(outputFile, outputTail());
    return runner.capture(step, limit);
  }

  /** Measures only now and then, as each measurement starts processes. */
  OptionalDouble recentProgress() {
    return progressTimer.isDue() ? measureProgress() : latestProgress;
  }

  OptionalDouble measureProgress() {
    OptionalDouble now = percentDone();
    latestProgress = now.isPresent() ? now : latestProgress;
    return now;
  }

  /** Returns the last measurement that gave a number. */
  OptionalDouble latestProgress() {
    return latestProgress;
  }

  /** Runs the {@code progress} step, which prints no number while the progress is unknown. */
  private OptionalDouble percentDone() {
    String text = custom.progress();
    if (text == null) {
      return OptionalDouble.empty();
    }
    try {
      StepResult result = run(step("progress", text, ""), PROGRESS_LIMIT);
      return result.status() == 0 && PERCENT.matcher(result.output()).matches()
          ? OptionalDouble.of(Math.min(100, Double.parseDouble(result.output().replace("%", ""))))
          : OptionalDouble.empty();
    } catch (IOException e) {
      PodLog.info(
          "The progress of Solver %s is unknown: %s"
              .formatted(order.solver().name(), FileSystemUtil.describe(e)));
      return OptionalDouble.empty();
    }
  }
}
