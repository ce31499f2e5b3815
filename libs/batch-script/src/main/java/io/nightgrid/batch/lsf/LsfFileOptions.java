package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.model.EffectiveDirectives;
import io.nightgrid.batch.model.JobFiles;
import io.nightgrid.batch.model.PathPattern;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the directives that name files and folders. */
record LsfFileOptions(EffectiveDirectives options, JobFiles files, String user) {
  private static final Pattern OPERATOR = Pattern.compile("\\s(><|<>|<<|<|>)(?:\\s|$)");
  private static final Pattern FIELD = Pattern.compile("%[JI]?");
  private static final Pattern FOLDER_FIELD = Pattern.compile("%(JG|EJ|EI|[JIPUGH])?");

  void read() {
    options.apply(
        "-cwd", cwd -> files.workingDirectory(cwd, pattern(FOLDER_FIELD, cwd, cwd.value())));
    options.apply("-i", in -> files.stdin(in, pattern(FIELD, in, in.value())));
    options.apply("-o", out -> output("stdout", out, ".out"));
    if (options.get("-e").isPresent()) {
      options.apply("-e", err -> output("stderr", err, ".err"));
    } else {
      options.apply("-o", out -> output("stderr", out, ".out"));
    }
    options.apply("-f", this::transfer);
  }

  private void output(String stream, BatchDirective directive, String extension) {
    String name = pattern(FIELD, directive, directive.value());
    String file = name.endsWith("/") ? name + PathPattern.JOB_ID + extension : name;
    files.output(stream, directive, file, !directive.option().matches("-.o"));
  }

  private void transfer(BatchDirective directive) {
    String value = pattern(FIELD, directive, directive.value());
    Matcher operator = OPERATOR.matcher(value);
    if (!operator.find()) {
      throw directive.refusal(
          "Write \"local > remote\", with blanks round one of >, <, << and ><.");
    }
    String local = value.substring(0, operator.start()).strip();
    String rest = value.substring(operator.end()).strip();
    String remote = rest.isEmpty() ? local : rest;
    if (operator.group(1).contains(">")) {
      files.stageIn(directive, local, remote);
    }
    if (operator.group(1).contains("<")) {
      files.stageOut(directive, remote, local, operator.group(1).equals("<<"));
    }
  }

  /** All elements of an array have one id in LSF. */
  private String pattern(Pattern fields, BatchDirective directive, String name) {
    Map<String, String> meanings =
        Map.of(
            "%", PathPattern.literal("%"),
            "%J", PathPattern.ARRAY_ID,
            "%EJ", PathPattern.ARRAY_ID,
            "%I", PathPattern.index(1),
            "%EI", PathPattern.index(1),
            "%U", PathPattern.literal(user),
            "%P",
                PathPattern.literal(
                    options.get("-P").map(BatchDirective::value).orElse("default")));
    return fields
        .matcher(name)
        .replaceAll(
            field -> {
              String meaning = meanings.get(field.group());
              if (meaning == null) {
                throw directive.refusal(
                    "Nightgrid can't fill in %s. Use %%J, %%I, %%P or %%U."
                        .formatted(field.group()));
              }
              return Matcher.quoteReplacement(meaning);
            });
  }
}
