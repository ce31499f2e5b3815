package io.nightgrid.batch.slurm;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.model.EffectiveDirectives;
import io.nightgrid.batch.model.JobFiles;
import io.nightgrid.batch.model.PathPattern;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the directives that name files and folders. */
record SlurmFileOptions(
    EffectiveDirectives options, String jobName, String user, DirectiveReport report) {
  private static final Pattern FIELD = Pattern.compile("%(\\d{0,9})([%AaJjNnstux]?)");

  /** Slurm pads a number to no more digits than this. */
  private static final int MAX_WIDTH = 10;

  /** Reads them. {@code location} stands in messages about the default output file. */
  void read(JobFiles files, String location) {
    files.runInSubmitFolder();
    options.apply("--chdir", dir -> files.workingDirectory(dir, PathPattern.literal(dir.value())));
    options.apply("--input", in -> files.stdin(in, pattern(in)));
    boolean append = options.parse("--open-mode", SlurmFileOptions::appends).orElse(false);
    String defaultName = options.get("--array").isPresent() ? "slurm-%A_%a.out" : "slurm-%j.out";
    BatchDirective out =
        options.get("--output").orElse(new BatchDirective(location, "--output", defaultName));
    BatchDirective err = options.get("--error").orElse(out);
    report.collect(() -> files.output("stdout", out, pattern(out), append));
    report.collect(() -> files.output("stderr", err, pattern(err), append));
  }

  private static boolean appends(BatchDirective mode) {
    if (!mode.value().matches("(?i)[at].*")) {
      throw mode.refusal("Write append or truncate.");
    }
    return mode.value().matches("(?i)a.*");
  }

  /** As in Slurm, a backslash anywhere in a name turns all of its fields off. */
  private String pattern(BatchDirective directive) {
    String name = directive.value();
    if (name.equalsIgnoreCase("none")) {
      return "/dev/null";
    }
    if (name.contains("\\")) {
      return PathPattern.literal(name.replace("\\", ""));
    }
    return FIELD
        .matcher(name)
        .replaceAll(field -> Matcher.quoteReplacement(translateField(directive, field)));
  }

  /** The script is task 0 of the step "batch", on the job's first node. */
  private String translateField(BatchDirective directive, MatchResult field) {
    int digits = field.group(1).isEmpty() ? 1 : Integer.parseInt(field.group(1));
    int width = Math.max(1, Math.min(digits, MAX_WIDTH));
    return switch (field.group(2)) {
      case "j", "J" -> PathPattern.JOB_ID;
      case "A" -> PathPattern.ARRAY_ID;
      case "a" -> PathPattern.index(width);
      case "n", "t" -> "0".repeat(width);
      case "s" -> "batch";
      case "u" -> PathPattern.literal(user);
      case "x" -> PathPattern.literal(jobName);
      case "%" -> PathPattern.literal("%");
      case "N" -> {
        report.note(directive, "%N becomes \"node\", since the job may move between hosts.");
        yield "node";
      }
      default -> PathPattern.literal(field.group());
    };
  }
}
