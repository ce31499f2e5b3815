package io.nightgrid.grid.blah;

import static io.nightgrid.batch.UntrustedText.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.model.BatchJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Translates BLAH's flags into what a job runs: its program, arguments, variables, streams and
 * files.
 */
record BlahCommandTranslator(BlahSubmitFlags flags, ObjectNode job, ObjectNode command) {

  void write(Consumer<String> warn) {
    String noCommand = "The job has no command. Give -c.";
    String program = flags.get('c').orElseThrow(() -> new BatchScriptException(noCommand));
    if (!Files.isDirectory(flags.workDir())) {
      throw new BatchScriptException(
          "The job's folder %s does not exist. Correct its Iwd.".formatted(flags.workDir()));
    }
    command.put("program", flags.isYes('s', true) ? "./" + stageIn(program) : program);
    flags.arguments().forEach(argument -> job.withArray("/spec/args").add(argument));
    environment(warn);
    flags.get('i').ifPresent(name -> command.put("stdin", requireFile(name).toString()));
    flags.get('o').ifPresent(name -> command.putObject("stdout").put("path", name));
    flags.get('e').ifPresent(name -> command.putObject("stderr").put("path", name));
    lines('I').stream().filter(name -> !name.isEmpty()).forEach(this::stageIn);
    stageOut(lines('O'), lines('R'));
  }

  private void environment(Consumer<String> warn) {
    List<String> old = flags.get('v').map(text -> List.of(text.split(";", -1))).orElse(List.of());
    List<String> settings = flags.get('V').map(ShellWordSplitter::split).orElse(old);
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      if (parts.length == 2 && parts[0].matches("[A-Za-z_]\\w*")) {
        BatchJob.setVariable(job, parts[0], parts[1]);
      } else if (!setting.isEmpty()) {
        warn.accept("The variable %s is left out. Write NAME=value.".formatted(quote(parts[0])));
      }
    }
  }

  /** Returns the name of the copy. */
  private String stageIn(String name) {
    Path file = requireFile(name);
    String copy = String.valueOf(file.getFileName());
    command.withArrayProperty("stageIn").addObject().put("from", file.toString()).put("to", copy);
    return copy;
  }

  private void stageOut(List<String> outputs, List<String> remaps) {
    for (int line = 0; line < outputs.size(); line++) {
      String name = outputs.get(line);
      String remap = line < remaps.size() ? remaps.get(line) : "";
      if (!name.isEmpty()) {
        ObjectNode transfer = command.withArrayProperty("stageOut").addObject();
        transfer.put("from", name).put("to", remap.isEmpty() ? name : remap);
      }
    }
  }

  private Path requireFile(String name) {
    Path file = flags.workDir().resolve(name);
    if (!Files.exists(file)) {
      throw new BatchScriptException(
          "The job's input %s does not exist. Correct its name.".formatted(file));
    }
    return file;
  }

  private List<String> lines(char flag) {
    return flags.fileContent(flag).lines().map(String::strip).toList();
  }
}
