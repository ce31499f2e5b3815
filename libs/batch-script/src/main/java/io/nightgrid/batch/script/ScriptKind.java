package io.nightgrid.batch.script;

import io.nightgrid.batch.lsf.BsubDirectiveParser;
import io.nightgrid.batch.slurm.SbatchDirectiveParser;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The batch systems whose scripts are recognized. Only the first two are read. */
enum ScriptKind {
  LSF("LSF", "lsf|bsub", BsubDirectiveParser.PREFIX),
  SLURM("Slurm", "slurm|sbatch", SbatchDirectiveParser.PREFIX),
  PBS("PBS", "pbs", Pattern.compile("\\h*+#PBS\\h++-")),
  GRID_ENGINE("Grid Engine", "sge", Pattern.compile("#\\$\\h*+-[A-Za-z]")),
  MOAB("Moab", "msub", Pattern.compile("#MSUB\\h++-")),
  COBALT("Cobalt", "cobalt", Pattern.compile("#COBALT\\h++-")),
  LOADLEVELER("LoadLeveler", "loadl", Pattern.compile("#\\h*+@\\h*+(queue\\h*+$|job_type\\h*+=)"));

  private final String title;
  private final Pattern fileName;
  private final Pattern directive;

  ScriptKind(String title, String extensions, Pattern directive) {
    this.title = title;
    this.fileName = Pattern.compile("(?is).*\\.(" + extensions + ")");
    this.directive = directive;
  }

  /**
   * Directives count for more than the file's name. Of several systems, one that can be read comes
   * first, then the one that the name gives, and then that of the first directive.
   */
  static Optional<ScriptKind> detect(String name, List<String> lines) {
    List<ScriptKind> present =
        lines.stream().flatMap(line -> of(line).stream()).distinct().toList();
    List<ScriptKind> readable = present.stream().filter(ScriptKind::isReadable).toList();
    List<ScriptKind> candidates = readable.isEmpty() ? present : readable;
    return Arrays.stream(values())
        .filter(kind -> kind.fileName.matcher(name).matches())
        .filter(kind -> candidates.isEmpty() || candidates.contains(kind))
        .findFirst()
        .or(() -> candidates.stream().findFirst());
  }

  /** Returns the system of which a line is a directive. */
  static Optional<ScriptKind> of(String line) {
    return line.indexOf('#') < 0
        ? Optional.empty()
        : Arrays.stream(values())
            .filter(kind -> kind.directive.matcher(line).lookingAt())
            .findFirst();
  }

  boolean isReadable() {
    return this == LSF || this == SLURM;
  }

  String title() {
    return title;
  }
}
