package io.nightgrid.grid.blah;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** What a submitted job runs: its program, arguments, variables, streams and files. */
final class Payload {
  private final Flags flags;
  private final ObjectNode spec;
  private final ObjectNode command;

  Payload(Flags flags, ObjectNode spec) {
    this.flags = flags;
    this.spec = spec;
    this.command = spec.withObjectProperty("command");
  }

  void write(Consumer<String> warn) {
    String program =
        flags.get('c').orElseThrow(() -> new GridException("The job has no command. Give -c."));
    if (!Files.isDirectory(flags.workDir())) {
      throw new GridException(
          "The job's folder %s does not exist. Correct its Iwd.".formatted(flags.workDir()));
    }
    command.put("program", flags.isYes('s', true) ? "./" + stageIn(program) : program);
    flags.arguments().forEach(argument -> spec.withArrayProperty("args").add(argument));
    environment(warn);
    flags.get('i').ifPresent(name -> command.put("stdin", existing(name).toString()));
    flags.get('o').ifPresent(name -> command.putObject("stdout").put("path", name));
    flags.get('e').ifPresent(name -> command.putObject("stderr").put("path", name));
    lines('I').stream().filter(name -> !name.isEmpty()).forEach(this::stageIn);
    stageOut(lines('O'), lines('R'));
  }

  private void environment(Consumer<String> warn) {
    List<String> settings =
        flags
            .get('V')
            .map(Words::split)
            .or(() -> flags.get('v').map(old -> List.of(old.split(";", -1))))
            .orElse(List.of());
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      if (parts.length == 2 && parts[0].matches("[A-Za-z_]\\w*")) {
        spec.withArrayProperty("env").addObject().put("name", parts[0]).put("value", parts[1]);
      } else if (!setting.isEmpty()) {
        warn.accept(
            "The variable %s is left out. Write NAME=value.".formatted(Text.shown(parts[0])));
      }
    }
  }

  /** Returns the name of the copy. */
  private String stageIn(String name) {
    Path file = existing(name);
    String copy = String.valueOf(file.getFileName());
    command.withArrayProperty("stageIn").addObject().put("from", file.toString()).put("to", copy);
    return copy;
  }

  private void stageOut(List<String> outputs, List<String> remaps) {
    for (int line = 0; line < outputs.size(); line++) {
      String name = outputs.get(line);
      String remap = line < remaps.size() ? remaps.get(line) : "";
      if (!name.isEmpty()) {
        command
            .withArrayProperty("stageOut")
            .addObject()
            .put("from", name)
            .put("to", remap.isEmpty() ? name : remap);
      }
    }
  }

  private Path existing(String name) {
    Path file = flags.workDir().resolve(name);
    if (!Files.exists(file)) {
      throw new GridException(
          "The job's input %s does not exist. Correct its name.".formatted(file));
    }
    return file;
  }

  private List<String> lines(char flag) {
    return flags.file(flag).lines().map(String::strip).toList();
  }
}
