package io.nightgrid.batch.model;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;
import static java.time.temporal.ChronoUnit.SECONDS;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.CommandSpec.BatchSystem;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import java.text.Normalizer;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes what a reader has found, checks it against a DynaJob's limits, and builds the job. */
public final class BatchJobBuilder {
  private static final List<String> SIGNALS =
      List.of("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "URG", "XCPU");
  private static final String LABEL_VALUE = "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?";
  private static final int MAX_NAME = 63;
  private static final int MAX_DEPENDENCIES = 64;

  private final BatchSystem system;
  private final DirectiveReport report;
  private final ObjectNode job = JsonNodeFactory.instance.objectNode();
  private final ObjectNode metadata;
  private final ObjectNode spec;
  private final ObjectNode command = job.objectNode();
  private final JobFiles files;
  private final Set<ScriptDependency> dependencies = new LinkedHashSet<>();
  private ExportedEnvironment environment = ExportedEnvironment.ALL;
  private @Nullable JobArray array;
  private String name;

  /** Starts a job that has the given name unless a directive gives another. */
  public BatchJobBuilder(
      BatchSystem system, String name, SubmitContext context, DirectiveReport report) {
    this.system = system;
    this.name = name;
    this.report = report;
    this.files = new JobFiles(command, context.folder(), report);
    job.put("apiVersion", "nightgrid.io/v1alpha1").put("kind", "DynaJob");
    this.metadata = job.putObject("metadata");
    this.spec = job.putObject("spec").put("solverName", context.site().solver());
    spec.putObject("storage").put("path", context.folder().toString());
    command.put("batchSystem", system == BatchSystem.LSF ? "LSF" : "Slurm");
  }

  public JobFiles files() {
    return files;
  }

  public void name(String given) {
    name = given;
    metadata.withObjectProperty("annotations").put(BatchJob.NAME_ANNOTATION, given);
  }

  public void variable(String variable, Object value) {
    BatchJob.setVariable(job, variable, value);
  }

  public void label(String key, BatchDirective directive) {
    if (directive.value().matches(LABEL_VALUE)) {
      metadata.withObjectProperty("labels").put(key, directive.value());
    } else {
      report.note(directive, "Ignored. Use up to 63 letters and digits, with _ . - inside.");
    }
  }

  /** Takes the first queue of a list, and gives its name to the script in a variable. */
  public void queue(BatchDirective directive, String variable) {
    String[] names = directive.value().split("[\\s,]+", -1);
    if (!names[0].matches(LABEL_VALUE)) {
      report.note(directive, "Ignored. This is no queue's name. See kubectl get jobqueues.");
      return;
    }
    if (names.length > 1) {
      report.note(directive, "A job has one queue, so the first is used.");
    }
    spec.put("queueName", names[0]);
    variable(variable, names[0]);
  }

  public void hosts(HostRequest request) {
    request.writeTo(spec, report);
  }

  public void cpusPerTask(int count) {
    command.put("cpusPerTask", count);
  }

  /** Sets a soft limit of each process, by prlimit's name. */
  public void resourceLimit(String resource, double bytes) {
    command.withObjectProperty("resourceLimits").put(resource, (long) bytes);
  }

  /** The limit also serves as the estimate, in place of any earlier one. */
  public void timeLimit(Duration limit) {
    runTime(limit);
    command.put("timeLimitSeconds", limit.toSeconds());
  }

  public void runTime(Duration estimate) {
    spec.put("runTime", JobQuantities.format(estimate));
  }

  public void cpuTime(Duration estimate) {
    spec.put("cpuTime", JobQuantities.format(estimate));
  }

  public void hold() {
    spec.put("suspend", true);
  }

  public void neverRerun() {
    spec.put("rerunnable", false);
  }

  /** Makes this a job that saves its state when it gets the signal, and is then run again. */
  public void selfCheckpoint(BatchDirective directive, String signal) {
    String known = signal.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    if (!SIGNALS.contains(known)) {
      throw directive.refusal("Name one of the signals %s.".formatted(String.join(", ", SIGNALS)));
    }
    spec.putObject("checkpoint").put("mode", "Self").put("signal", known);
  }

  public void startAfter(ZonedDateTime time) {
    spec.put("startAfter", ISO_OFFSET_DATE_TIME.format(time.truncatedTo(SECONDS)));
  }

  public void after(BatchDirective directive, ScriptDependency dependency) {
    if (dependency.job().contains("$")) {
      throw directive.refusal(
          "No shell reads this, so $ is part of the name. Remove it, and use submit --after.");
    }
    dependencies.add(dependency);
    if (dependencies.size() > MAX_DEPENDENCIES) {
      throw directive.refusal(
          "A job waits for %d others at most. Make them an array.".formatted(MAX_DEPENDENCIES));
    }
  }

  public JobArray array(BatchDirective directive, String indices) {
    try {
      array = JobArray.parse(indices);
      return array;
    } catch (BatchScriptException e) {
      throw directive.refusal(String.valueOf(e.getMessage()));
    }
  }

  public void environment(ExportedEnvironment exported) {
    environment = exported;
  }

  public void loginShell(String path) {
    command.put("loginShell", path);
  }

  public void postRun(String shellCommand) {
    spec.putArray("postRun").add("/bin/sh").add("-c").add(shellCommand);
  }

  public BatchJob build() {
    metadata.put("name", objectName(name));
    spec.set("command", command);
    return new BatchJob(system, name, job, array, List.copyOf(dependencies), environment);
  }

  private static String objectName(String text) {
    String plain =
        Normalizer.normalize(text, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-");
    String name = plain.substring(0, Math.min(plain.length(), MAX_NAME)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "job" : name;
  }
}
