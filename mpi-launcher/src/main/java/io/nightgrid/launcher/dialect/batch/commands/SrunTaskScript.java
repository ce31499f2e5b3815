package io.nightgrid.launcher.dialect.batch.commands;

import static io.nightgrid.common.ShellQuoter.quote;
import static java.util.stream.Collectors.joining;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.ProcessContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The text with which bash runs each task of one step. It expects the task's number in {@code
 * SLURM_PROCID}.
 *
 * @param placed the tasks of this step
 */
record SrunTaskScript(SrunOptions options, TaskLayout placed, ProcessContext caller, int step) {
  private static final Pattern FIELD = Pattern.compile("%(\\d?)(.)");

  /** Returns the text, and empties the files that the tasks append to. */
  String prepare() throws IOException, CommandUsageException {
    String localIds =
        placed.tasks().stream()
            .flatMap(count -> IntStream.range(0, count).mapToObj(Integer::toString))
            .collect(joining(" "));
    var lines = new ArrayList<String>();
    lines.add("local_ids=(%s)".formatted(localIds));
    lines.add("export SLURM_LOCALID=${local_ids[SLURM_PROCID]} SLURM_TASK_PID=$$");
    lines.add("export SLURM_NTASKS=%1$d SLURM_NPROCS=%1$d".formatted(placed.total()));
    options
        .text("cpus-per-task")
        .ifPresent(cpus -> lines.add("export SLURM_CPUS_PER_TASK=" + quote(cpus)));
    for (String item : options.text("export").orElse("").split(",", -1)) {
      if (item.contains("=")) {
        lines.add("export " + quote(item));
      }
    }
    redirect("input", "0<", lines);
    redirect("output", "1>>", lines);
    redirect("error", "2>>", lines);
    if (options.has("output") && !options.has("error")) {
      lines.add("exec 2>&1");
    }
    options.text("chdir").ifPresent(folder -> lines.add("cd " + quote(folder) + " || exit"));
    // Slurm also looks for the program in the working directory.
    lines.add("set -- " + ShellQuoter.join(options.program()));
    lines.add("type -P -- \"$1\" >/dev/null || [ ! -f \"./$1\" ] || set -- \"./$1\" \"${@:2}\"");
    lines.add(options.has("label") ? labelled() : "exec \"$@\"");
    return String.join("\n", lines);
  }

  private static String labelled() {
    String label = "command -p sed -u \"s/^/$SLURM_PROCID: /\"";
    return "set -o pipefail; { \"$@\" 2>&1 >&9 | %1$s >&2; } 9>&1 | %1$s".formatted(label);
  }

  private void redirect(String option, String operator, List<String> lines)
      throws IOException, CommandUsageException {
    Optional<String> pattern = options.text(option).filter(given -> !given.equals("all"));
    if (pattern.isEmpty()) {
      return;
    }
    var files = new ArrayList<String>();
    for (int task = 0; task < placed.total(); task++) {
      files.add(pattern.get().equals("none") ? "/dev/null" : fileName(pattern.get(), task));
    }
    var distinct = new LinkedHashSet<>(files);
    for (String file : option.equals("input") ? List.<String>of() : distinct) {
      Path directory = Path.of(ByteText.decode(caller.directory()));
      Path path = directory.resolve(ByteText.decode(file));
      // A file that is missing is left to the task, which has the caller's umask.
      if (Files.isRegularFile(path)) {
        Files.write(path, new byte[0]);
      }
    }
    String index = distinct.size() == 1 ? "0" : "SLURM_PROCID";
    lines.add(
        "files=(%s)"
            .formatted(ShellQuoter.join(distinct.size() == 1 ? files.subList(0, 1) : files)));
    lines.add("exec %s\"${files[%s]}\" || exit".formatted(operator, index));
  }

  private String fileName(String pattern, int task) throws CommandUsageException {
    var name = new StringBuilder();
    Matcher field = FIELD.matcher(pattern);
    while (field.find()) {
      String value = valueOf(field.group(2), task);
      int width =
          field.group(1).isEmpty() || !value.matches("\\d+") ? 0 : Integer.parseInt(field.group(1));
      String padded = "0".repeat(Math.max(0, width - value.length())) + value;
      field.appendReplacement(name, Matcher.quoteReplacement(padded));
    }
    return field.appendTail(name).toString();
  }

  private String valueOf(String field, int task) throws CommandUsageException {
    String node = placed.nodeOfEachTask().get(task);
    return switch (field) {
      case "%" -> "%";
      case "j" -> variable("SLURM_JOB_ID");
      case "J" -> variable("SLURM_JOB_ID") + "." + step;
      case "s" -> Integer.toString(step);
      case "x" -> variable("SLURM_JOB_NAME");
      case "u" -> variable("USER");
      case "A" -> variable("SLURM_ARRAY_JOB_ID");
      case "a" -> variable("SLURM_ARRAY_TASK_ID");
      case "t" -> Integer.toString(task);
      case "N" -> node;
      case "n" -> Integer.toString(placed.nodes().indexOf(node));
      default ->
          throw new CommandUsageException(
              "A file name can't hold %" + field + ". Write %% for a percent sign.");
    };
  }

  private String variable(String name) {
    return caller.variables().getOrDefault(name, "");
  }
}
