package io.nightgrid.cli.submit;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.S3Storage;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.cli.submit.DynaJobCreator.Result;
import io.nightgrid.cli.submit.draft.DefaultJobNamer;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.JobDrafter;
import io.nightgrid.cli.submit.draft.JobOptionApplier;
import io.nightgrid.cli.submit.draft.RestartDrafter;
import io.nightgrid.cli.submit.draft.RunAsResolver;
import io.nightgrid.cli.submit.draft.SubmitPathResolver;
import io.nightgrid.cli.submit.draft.SweepGlobExpander;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.storage.inputs.InputFileList;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The steps of a submission. Nothing is uploaded or created until every check has passed. */
final class SubmitAction {

  private static final Duration TTL_AFTER_FINISHED = Duration.ofDays(30);

  private final SubmitRequest request;
  private final ClusterOptions cluster;
  private final DryRunOption.Mode mode;
  private final JobPrinter printer;
  private final TerminalWriter err;
  private final Set<String> warnings = new HashSet<>();

  SubmitAction(
      SubmitRequest request,
      ClusterOptions cluster,
      DryRunOption.Mode mode,
      JobPrinter printer,
      TerminalWriter err) {
    this.request = request;
    this.cluster = cluster;
    this.mode = mode;
    this.printer = printer;
    this.err = err;
  }

  /** Returns the jobs, having printed them. */
  List<DynaJobView> run() {
    DraftedJobs batch = draft();
    var self = new RunAsResolver(request.job(), this::warn);
    for (JobDraft draft : batch.drafts()) {
      self.applyTo(draft);
      new JobOptionApplier(request.job(), request.solverArguments()).applyTo(draft.manifest());
      // A dry run's manifest may be kept in Git, where a job that has expired would run again.
      if (mode == DryRunOption.Mode.NONE && !request.job().keep) {
        draft.specTree().put("ttlSecondsAfterFinished", TTL_AFTER_FINISHED.toSeconds());
      }
      if (cluster.givenNamespace() != null) {
        draft.manifest().withObjectProperty("metadata").put("namespace", cluster.givenNamespace());
      }
    }
    boolean offline = mode == DryRunOption.Mode.CLIENT;
    SolverCatalog solvers = offline ? SolverCatalog.UNKNOWN : SolverCatalog.of(cluster.kubectl());
    batch.drafts().forEach(solvers::choose);
    InputListBuilder inputs = check(batch.drafts(), solvers);
    Result result =
        offline ? new Result(batch, batch.manifests(), List.of()) : create(batch, inputs);
    printer.print(result.all(), !batch.isSweep(), out -> printResult(result, out));
    return result.all();
  }

  private InputListBuilder check(List<JobDraft> drafts, SolverCatalog solvers) {
    var inputs = new InputListBuilder(request.inputs(), solvers, drafts, this::warn);
    if (!request.inputs().noCheck) {
      new DeckPreflightCheck(solvers, inputs, this::warn, err).check(drafts);
    }
    drafts.forEach(solvers::checkOrderSize);
    drafts.forEach(new CheckpointSupportCheck(solvers, inputs, this::note)::applyTo);
    inputs.record();
    inputs.summary().ifPresent(this::note);
    return inputs;
  }

  private void checkGroups(
      List<JobDraft> drafts, InputListBuilder inputs, GroupAccessCheck access) {
    for (JobDraft draft : drafts) {
      Path folder = draft.folder();
      if (folder != null && !draft.isInS3()) {
        inputs.listOf(draft).ifPresent(list -> access.check(draft.spec().runAs(), folder, list));
      }
    }
  }

  private DraftedJobs draft() {
    JobInputOptions inputs = request.inputs();
    var drafter = new JobDrafter(request, this::warn);
    if (request.isSweep()) {
      List<Path> files = SweepGlobExpander.expand(inputs.each);
      String name =
          inputs.name == null
              ? DefaultJobNamer.ofFolder(SubmitPathResolver.commonFolder(files))
              : JobNameSanitizer.sanitize(inputs.name);
      return new DraftedJobs(name, drafter.sweep(files), true, inputs.maxRunning);
    }
    JobDraft draft =
        inputs.restartFrom == null
            ? drafter.single(Path.of(request.files().get(0)))
            : restart(JobNameSanitizer.fromArgument(inputs.restartFrom), drafter);
    String name = inputs.name == null ? draft.name() : JobNameSanitizer.fromArgument(inputs.name);
    return new DraftedJobs(name, List.of(draft), false, null);
  }

  private JobDraft restart(String from, JobDrafter drafter) {
    var restart = new RestartDrafter(request, from);
    return mode == DryRunOption.Mode.CLIENT && !request.files().isEmpty()
        ? restart.offline(drafter.single(Path.of(request.files().get(0))))
        : restart.inheritFrom(new JobLookup(cluster.kubectl()).get(from));
  }

  private Result create(DraftedJobs batch, InputListBuilder inputs) {
    var all = JobQuery.allIn(cluster.kubectl(), cluster.namespace());
    if (batch.drafts().get(0).spec().runAs().supplementalGroups() != null) {
      GroupAccessCheck.of(all.kubectl(), all.namespace())
          .ifPresent(access -> checkGroups(batch.drafts(), inputs, access));
    }
    var creator = new DynaJobCreator(all, request.inputs().name == null);
    if (mode == DryRunOption.Mode.NONE) {
      inputs.save();
      if (batch.drafts().get(0).isInS3()) {
        upload(batch.drafts(), inputs, creator.create(batch, DryRunOption.Mode.SERVER).created());
      }
    }
    return creator.create(batch, mode);
  }

  /**
   * Sends each list's files once. The jobs are as the server would store them, defaults and all.
   */
  private void upload(List<JobDraft> drafts, InputListBuilder inputs, List<DynaJobView> jobs) {
    var unsent = new HashMap<String, JobDraft>();
    drafts.forEach(draft -> unsent.put(uploadKey(draft.spec()), draft));
    for (DynaJobView job : jobs) {
      JobDraft draft = unsent.remove(uploadKey(job.spec()));
      Path folder = draft == null ? null : draft.folder();
      if (draft != null && folder != null) {
        try (var bar = new ProgressBar(err)) {
          InputFileList list = inputs.listOf(draft).orElseThrow();
          new JobStorageLocator(cluster.kubectl(), job)
              .uploadInputs(folder, list, request.s3().overwrite, bar);
        }
      }
    }
  }

  private static String uploadKey(DynaJobSpec spec) {
    S3Storage s3 = spec.storage().s3();
    return Objects.toString(spec.inputList(), "") + (s3 == null ? "" : s3.url());
  }

  private void printResult(Result result, TerminalWriter out) {
    out.lines(result.found().stream().map(job -> job.reference() + " unchanged"));
    out.lines(result.created().stream().map(job -> job.reference() + " created" + mode.suffix()));
    if (result.batch().isSweep() && mode == DryRunOption.Mode.NONE) {
      String list = "nightgrid list --sweep " + result.batch().name();
      err.line("To follow the sweep: " + cluster.kubectl().suggest(list));
    }
  }

  /** The jobs of a sweep share includes, and so their warnings. Each is given once. */
  private void warn(String warning) {
    if (warnings.add(warning)) {
      err.warning(warning);
    }
  }

  private void note(String note) {
    if (warnings.add(note)) {
      err.message("note: " + note);
    }
  }
}
