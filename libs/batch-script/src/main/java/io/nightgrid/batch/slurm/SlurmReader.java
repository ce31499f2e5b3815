package io.nightgrid.batch.slurm;

import io.nightgrid.api.v1alpha1.CommandSpec.BatchSystem;
import io.nightgrid.api.v1alpha1.Dependency.Outcome;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.BatchJobBuilder;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.EffectiveDirectives;
import io.nightgrid.batch.model.ExportedEnvironment;
import io.nightgrid.batch.model.ScriptDependency;
import io.nightgrid.batch.model.SubmitContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a script as {@code sbatch} does. What it can't honor goes into the report. */
public final class SlurmReader {
  private static final String LOGIN_SHELL = "/bin/bash";
  private static final Map<String, Outcome> OUTCOMES =
      Map.of(
          "afterok", Outcome.SUCCESS,
          "aftercorr", Outcome.SUCCESS,
          "afternotok", Outcome.FAILURE,
          "afterany", Outcome.ANY,
          "afterburstbuffer", Outcome.ANY);
  private static final Map<String, String> SIGNAL_NAMES =
      Map.of(
          "1", "HUP", "2", "INT", "3", "QUIT", "10", "USR1", "12", "USR2", "15", "TERM", "23",
          "URG", "24", "XCPU");
  private static final Pattern SIGNAL = Pattern.compile("(?i)(?:[RB]{1,2}:)?(\\w+)(?:@\\d+)?");

  private final EffectiveDirectives options;
  private final SubmitContext context;
  private final DirectiveReport report;
  private final BatchJobBuilder job;

  private SlurmReader(
      ScriptText script, String name, SubmitContext context, DirectiveReport report) {
    this.options =
        SbatchOptionTable.OPTIONS.resolve(SbatchDirectiveParser.parse(script, report), report);
    this.context = context;
    this.report = report;
    this.job = new BatchJobBuilder(BatchSystem.SLURM, name, context, report);
  }

  /** Reads a script, whose job has the given name unless a directive gives one. */
  public static BatchJob read(
      ScriptText script, String name, SubmitContext context, DirectiveReport report) {
    return new SlurmReader(script, name, context, report).readOptions(script.name());
  }

  private BatchJob readOptions(String file) {
    String name =
        options.get("--job-name").map(BatchDirective::value).orElse(file.replaceFirst(".*/", ""));
    options.apply("--job-name", given -> job.name(given.value()));
    job.variable("SLURM_JOB_NAME", name);
    job.variable("SLURM_SUBMIT_DIR", context.folder());
    options.apply("--account", account -> job.label(BatchJob.PROJECT_LABEL, account));
    options.apply("--account", account -> job.variable("SLURM_JOB_ACCOUNT", account.value()));
    options.apply("--partition", partition -> job.queue(partition, "SLURM_JOB_PARTITION"));
    options.apply("--time", time -> SlurmQuantityParser.timeLimit(time).ifPresent(job::timeLimit));
    new SlurmHostOptions(options, job, report).read(context.ranks());
    options.apply("--hold", hold -> job.hold());
    options.apply(
        "--begin", time -> job.startAfter(new SlurmStartTimeParser(time, context.now()).parse()));
    options.apply("--array", indices -> job.array(indices, indices.value()));
    options.apply("--dependency", this::dependencies);
    options.apply("--export", this::export);
    options.apply("--get-user-env", given -> job.loginShell(LOGIN_SHELL));
    requeue();
    new SlurmFileOptions(options, name, context.user(), report).read(job.files(), file);
    return job.build();
  }

  /** Slurm gives the user's login environment to a job that doesn't get the submitter's. */
  private void export(BatchDirective directive) {
    var exported = ExportedEnvironment.parse(directive, false);
    job.environment(exported);
    if (!exported.all() && !directive.value().equalsIgnoreCase("NIL")) {
      job.loginShell(LOGIN_SHELL);
    }
  }

  private void dependencies(BatchDirective directive) {
    for (String item : directive.value().split(",", -1)) {
      boolean untyped = !item.contains(":") && !item.equalsIgnoreCase("singleton");
      List<String> parts = List.of((untyped ? "afterany:" + item : item).split(":", -1));
      String type = parts.get(0).toLowerCase(Locale.ROOT);
      Outcome outcome = OUTCOMES.get(type);
      if (outcome == null || item.contains("?") || parts.contains("")) {
        throw directive.refusal(
            "Nightgrid can't honour %s. Use afterok:JOB, afternotok:JOB and afterany:JOB, joined by commas."
                .formatted(UntrustedText.quote(item)));
      }
      if (type.equals("aftercorr")) {
        report.note(directive, CommonMessages.WAITS_FOR_WHOLE_ARRAY);
      }
      parts.stream().skip(1).forEach(name -> job.after(directive, dependency(name, outcome)));
    }
  }

  /** No job's id has an underscore, so a number after one is an element's index. */
  private static ScriptDependency dependency(String id, Outcome outcome) {
    int split = id.lastIndexOf('_');
    return id.matches(".+_\\d{1,7}")
        ? new ScriptDependency(
            id.substring(0, split), Integer.valueOf(id.substring(split + 1)), outcome)
        : new ScriptDependency(id, null, outcome);
  }

  /** A job that asks both for a warning and to be requeued saves its own state. */
  private void requeue() {
    String choice = options.get("--requeue").map(BatchDirective::option).orElse("");
    if (choice.equals("--no-requeue")) {
      job.neverRerun();
    }
    if (choice.equals("--requeue")) {
      options.apply("--signal", this::signal);
    } else {
      options.noteIfGiven("--signal", "Ignored. If the script saves its state, add --requeue.");
    }
  }

  private void signal(BatchDirective directive) {
    Matcher parts = SIGNAL.matcher(directive.value());
    String signal = parts.matches() ? parts.group(1) : "";
    job.selfCheckpoint(directive, SIGNAL_NAMES.getOrDefault(signal, signal));
  }
}
