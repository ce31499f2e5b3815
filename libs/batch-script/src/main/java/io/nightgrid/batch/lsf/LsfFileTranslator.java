package io.nightgrid.batch.lsf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the directives that name files and folders. */
record LsfFileTranslator(BsubOptions options, ObjectNode command, List<String> warnings) {
  private static final int MAX_PATH = 1024;
  private static final int MAX_TRANSFERS = 256;
  private static final Pattern OPERATOR = Pattern.compile("\\s(><|<>|<<|<|>)(?:\\s|$)");

  void write(Path submitDir) {
    Optional<String> cwd =
        options.get("-cwd").map(given -> path(given, submitDir.toString(), given.value()));
    cwd.ifPresent(folder -> command.put("workingDirectory", folder));
    String base = cwd.orElse("");
    options.get("-i").ifPresent(in -> command.put("stdin", path(in, base, in.value())));
    options.get("-o").ifPresent(out -> stream("stdout", out, base, "%J.out"));
    BatchDirective err = options.get("-e").or(() -> options.get("-o")).orElse(null);
    if (err != null) {
      stream("stderr", err, base, err.option().startsWith("-e") ? "%J.err" : "%J.out");
    }
    options.get("-L").ifPresent(this::loginShell);
    options.getAll("-f").forEach(this::transfer);
  }

  private void stream(String field, BatchDirective directive, String base, String nameInFolder) {
    String name =
        directive.value().endsWith("/") ? directive.value() + nameInFolder : directive.value();
    command
        .putObject(field)
        .put("path", path(directive, base, name))
        .put("append", !directive.option().matches("-.o"));
  }

  private void loginShell(BatchDirective directive) {
    if (directive.value().matches("/[\\w/.-]{0,200}\\b(ba|da|k|z)?sh")) {
      command.put("loginShell", directive.value());
    } else {
      warnings.add(
          directive.message("Ignored. Only sh, bash, ksh or zsh will do, by its whole path."));
    }
  }

  private void transfer(BatchDirective directive) {
    Matcher operator = OPERATOR.matcher(directive.value());
    if (!operator.find()) {
      throw directive.refusal(
          "Write \"local > remote\", with blanks round one of >, <, << and ><.");
    }
    String local = path(directive, "", directive.value().substring(0, operator.start()).strip());
    String rest = directive.value().substring(operator.end()).strip();
    String remote = rest.isEmpty() ? local : path(directive, "", rest);
    if (operator.group(1).contains(">")) {
      add(directive, "stageIn").put("from", local).put("to", remote);
    }
    if (operator.group(1).contains("<")) {
      boolean append = operator.group(1).equals("<<");
      add(directive, "stageOut").put("from", remote).put("to", local).put("append", append);
    }
  }

  private ObjectNode add(BatchDirective directive, String list) {
    if (command.path(list).size() == MAX_TRANSFERS) {
      throw directive.refusal(
          "A job copies %d files each way at most. Copy a folder.".formatted(MAX_TRANSFERS));
    }
    return command.withArrayProperty(list).addObject();
  }

  /** The launcher fills in %J. As in LSF, %I is 0 outside an array, and no shell reads a name. */
  private String path(BatchDirective directive, String base, String name) {
    String path = name.startsWith("/") || base.isEmpty() ? name : base + "/" + name;
    if (path.length() > MAX_PATH || path.chars().anyMatch(Character::isISOControl)) {
      throw directive.refusal(
          "Give a path of at most %d printable characters.".formatted(MAX_PATH));
    }
    if (name.startsWith("~") || name.contains("$")) {
      warnings.add(directive.message("No shell reads this, so ~ and $ are part of the name."));
    }
    return path.replace("%I", "0");
  }
}
