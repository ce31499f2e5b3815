package io.nightgrid.batch.lsf;

import io.nightgrid.api.v1alpha1.CommandSpec.BatchSystem;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.BatchJobBuilder;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.EffectiveDirectives;
import io.nightgrid.batch.model.ExportedEnvironment;
import io.nightgrid.batch.model.HostRequest;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.site.SizeUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads directives as {@code bsub} does. What it can't honor goes into the report. */
public final class LsfReader {
  private static final Pattern ARRAY = Pattern.compile("([^\\[]*+)\\[([^\\]]*+)]\\s*+(%.*)?");

  private final EffectiveDirectives options;
  private final SubmitContext context;
  private final DirectiveReport report;
  private final BatchJobBuilder job;

  private LsfReader(
      List<BatchDirective> directives, String name, SubmitContext context, DirectiveReport report) {
    this.options = BsubOptionTable.OPTIONS.resolve(directives, report);
    this.context = context;
    this.report = report;
    this.job = new BatchJobBuilder(BatchSystem.LSF, name, context, report);
  }

  /** Reads a script, whose job has the given name unless a directive gives one. */
  public static BatchJob read(
      ScriptText script, String name, SubmitContext context, DirectiveReport report) {
    var reader = new LsfReader(BsubDirectiveParser.parse(script, report), name, context, report);
    reader.job.files().runInSubmitFolder();
    return reader.readOptions();
  }

  /** Reads the directives of a job that has no script, and runs in scratch unless they say so. */
  public static BatchJob read(
      List<BatchDirective> directives, String name, SubmitContext context, DirectiveReport report) {
    return new LsfReader(directives, name, context, report).readOptions();
  }

  private BatchJob readOptions() {
    job.variable("LS_SUBCWD", context.folder());
    options.apply("-J", this::name);
    options.apply("-G", group -> job.label(BatchJob.VO_LABEL, group));
    options.apply("-P", project -> job.label(BatchJob.PROJECT_LABEL, project));
    options.apply("-q", queue -> job.queue(queue, "LSB_QUEUE"));
    options.apply("-a", this::esub);
    hosts();
    limits();
    start();
    rerun();
    options.apply("-env", list -> job.environment(ExportedEnvironment.parse(list, true)));
    options.apply("-L", this::loginShell);
    options.apply("-Ep", command -> job.postRun(command.value()));
    options.noteIfGiven("-Ep", "The command runs only after the script has succeeded.");
    new LsfFileOptions(options, job.files(), context.user()).read();
    return job.build();
  }

  private void name(BatchDirective directive) {
    String name = directive.value();
    if (name.contains("[")) {
      Matcher array = ARRAY.matcher(name);
      if (!array.matches()) {
        throw directive.refusal("Write an array as NAME[1-50], or as NAME[1-50]%10.");
      }
      if (job.array(directive, array.group(2) + Objects.toString(array.group(3), "")).first()
          == 0) {
        throw directive.refusal("LSF counts an array's elements from 1. Start there.");
      }
      name = array.group(1).strip();
    }
    if (!name.isEmpty()) {
      job.name(name);
      job.variable("LSB_JOBNAME", name);
    }
  }

  private void esub(BatchDirective directive) {
    if (directive.value().matches("(?i).*(docker|singularity|apptainer|shifter|podman).*")) {
      throw directive.refusal(CommonMessages.NO_CONTAINERS);
    }
    report.note(directive, "Ignored. Nightgrid runs no esub, and mpirun needs none.");
  }

  private void hosts() {
    int slots = options.parse("-n", this::slots).orElse(1);
    var request = new HostRequest(Objects.requireNonNullElse(context.ranks(), slots));
    options.apply(
        "-R",
        string -> new LsfResourceStringParser(string, context.site(), request, report).apply());
    job.hosts(request);
    if (!request.needsMemory()) {
      options.noteIfGiven(
          "-M", "A limit reserves nothing. To reserve memory, add -R rusage[mem=SIZE].");
    }
  }

  private int slots(BatchDirective directive) {
    String[] range = directive.value().split(",", 2);
    int least = JobQuantities.count(directive, range[0].strip());
    int most = range.length == 1 ? least : JobQuantities.count(directive, range[1].strip());
    if (most < least) {
      throw directive.refusal("The maximum is below the minimum. Write -n min,max.");
    }
    if (most > least) {
      report.note(directive, "A job's size is fixed, so it gets the minimum.");
    }
    return least;
  }

  private void limits() {
    options.apply("-We", time -> job.runTime(LsfQuantityParser.time(time, report)));
    options.apply("-W", time -> job.timeLimit(LsfQuantityParser.time(time, report)));
    options.apply("-c", time -> job.cpuTime(LsfQuantityParser.time(time, report)));
    SizeUnit unit = context.site().units().limits();
    processLimit("-M", "rss", unit);
    processLimit("-S", "stack", unit);
    processLimit("-C", "core", unit);
    processLimit("-D", "data", SizeUnit.KB);
    processLimit("-F", "fsize", SizeUnit.KB);
  }

  private void processLimit(String option, String resource, SizeUnit unit) {
    options.apply(
        option,
        limit ->
            job.resourceLimit(
                resource,
                LsfQuantityParser.bytes(limit, limit.value().replaceFirst("!$", ""), unit)));
  }

  private void start() {
    options.apply("-H", hold -> job.hold());
    options.apply("-b", time -> job.startAfter(LsfQuantityParser.startTime(time, context.now())));
    options.apply(
        "-w",
        given ->
            new LsfDependencyParser(given, report).parse().forEach(each -> job.after(given, each)));
  }

  /**
   * In LSF, -wa warns a job before it is ended, and -r lets it be run again. A job that has both
   * saves its own state. One with -wa alone may only tidy up, and would never get to its end.
   */
  private void rerun() {
    String choice = options.get("-r").map(BatchDirective::option).orElse("");
    if (choice.equals("-rn")) {
      job.neverRerun();
    }
    if (choice.equals("-r")) {
      options.apply("-wa", signal -> job.selfCheckpoint(signal, signal.value()));
    } else {
      options.noteIfGiven("-wa", "Ignored. If the script saves its state, add -r.");
    }
  }

  private void loginShell(BatchDirective directive) {
    if (directive.value().matches("/[\\w/.-]{0,200}\\b(ba|da|k|z)?sh")) {
      job.loginShell(directive.value());
    } else {
      report.note(directive, "Ignored. Only sh, bash, ksh or zsh will do, by its whole path.");
    }
  }
}
