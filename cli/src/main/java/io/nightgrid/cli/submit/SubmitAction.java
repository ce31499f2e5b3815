package io.nightgrid.cli.submit;

import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.LocalTimeFormatter;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.submit.dependency.DependencyCycleCheck;
import io.nightgrid.cli.submit.dependency.DependencyRequest;
import io.nightgrid.cli.submit.dependency.PredecessorFinder;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.JobDrafter;
import io.nightgrid.cli.submit.draft.JobOptionApplier;
import io.nightgrid.cli.submit.draft.RestartDrafter;
import io.nightgrid.cli.submit.draft.RunAsResolver;
import io.nightgrid.cli.submit.draft.ScriptAttacher;
import io.nightgrid.cli.submit.environment.BatchEnvironments;
import io.nightgrid.cli.submit.environment.SubmittingProcess;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.ApiJson;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps of a submission. Nothing is uploaded or created until every check has passed. */
final class SubmitAction {
  private static final Duration TTL_AFTER_FINISHED = Duration.ofDays(30);

  private final SubmitRequest request;
  private final ClusterOptions cluster;
  private final DryRunOption.Mode mode;
  private final TerminalWriter err;
  private final Set<String> shownMessages = new HashSet<>();
  private @Nullable JobQuery allJobs;
  private @Nullable List<DynaJobView> existing;

  SubmitAction(
      SubmitRequest request, ClusterOptions cluster, DryRunOption.Mode mode, TerminalWriter err) {
    this.request = request;
    this.cluster = cluster;
    this.mode = mode;
    this.err = err;
  }

  SubmittedJobs run() {
    String given = request.inputs().name;
    Prepared jobs = prepare(given == null ? null : JobNameSanitizer.fromArgument(given));
    if (mode == DryRunOption.Mode.CLIENT) {
      return new SubmittedJobs(jobs.batch(), jobs.batch().manifests(), List.of());
    }
    DraftedJobs batch = jobs.batch();
    boolean waits = batch.drafts().stream().anyMatch(draft -> draft.specTree().has("after"));
    if (given == null && (batch.isSweep() || waits)) {
      batch = batch.withUnusedName(existing());
      if (batch.isSweep()
          && !batch.name().equals(jobs.batch().name())
          && !jobs.environments().isEmpty()) {
        // The variables and the output files of an array's elements have its name in them.
        jobs = prepare(batch.name());
        batch = jobs.batch();
      }
    }
    if (waits) {
      DependencyCycleCheck.check(existing(), batch.manifests());
    }
    return create(batch, jobs, given == null);
  }

  /** Drafts and checks the jobs, and saves in their folders what their specs name. */
  private Prepared prepare(@Nullable String name) {
    DraftedJobs batch = draft(name);
    List<JobDraft> drafts = batch.drafts();
    applyOptions(drafts);
    var scripts = new ScriptAttacher(drafts);
    var environments = new BatchEnvironments(drafts, SubmittingProcess::current);
    boolean offline = mode == DryRunOption.Mode.CLIENT;
    SolverCatalog solvers = offline ? SolverCatalog.UNKNOWN : SolverCatalog.of(cluster.kubectl());
    drafts.forEach(solvers::choose);
    applyStartOptions(drafts, offline);
    InputListBuilder inputs = check(drafts, solvers);
    if (!offline) {
      new QueueNameCheck(cluster.kubectl(), this::warn)
          .applyTo(drafts, request.job().queue != null);
      var submitter = SubmitterIdentity.of(cluster.kubectl(), allJobs().namespace());
      submitter
          .namespace()
          .ifPresent(team -> checkGroups(drafts, inputs, new GroupAccessCheck(team, submitter)));
      drafts.forEach(draft -> submitter.applyTo(draft.specTree()));
    }
    if (mode == DryRunOption.Mode.NONE) {
      inputs.save();
      scripts.save();
    } else if (!environments.isEmpty()) {
      note(
          "A dry run keeps no environment, so a job from its manifest would run without yours."
              + (scripts.needsFiles()
                  ? " Nor does it write the script's file that the manifest names."
                  : ""));
    }
    return new Prepared(batch, inputs, environments);
  }

  private DraftedJobs draft(@Nullable String name) {
    var drafter = new JobDrafter(request, this::note);
    String restartFrom = request.inputs().restartFrom;
    if (restartFrom == null) {
      return drafter.draft(name);
    }
    String from = JobNameSanitizer.fromArgument(restartFrom);
    var restart = new RestartDrafter(request, from);
    JobDraft draft =
        mode == DryRunOption.Mode.CLIENT && !request.files().isEmpty()
            ? restart.offline(drafter.single(Path.of(request.files().get(0))))
            : restart.inheritFrom(new JobLookup(cluster.kubectl()).get(from));
    return new DraftedJobs(name == null ? draft.name() : name, List.of(draft), false, null);
  }

  private void applyOptions(List<JobDraft> drafts) {
    var self = new RunAsResolver(request.job(), this::warn);
    for (JobDraft draft : drafts) {
      self.applyTo(draft);
      new JobOptionApplier(request.job(), request.solverArguments()).applyTo(draft);
      // A dry run's manifest may be kept in Git, where a job that has expired would run again.
      if (mode == DryRunOption.Mode.NONE && !request.job().keep) {
        draft.specTree().put("ttlSecondsAfterFinished", TTL_AFTER_FINISHED.toSeconds());
      }
      if (cluster.givenNamespace() != null) {
        draft.manifest().withObjectProperty("metadata").put("namespace", cluster.givenNamespace());
      }
    }
  }

  private void applyStartOptions(List<JobDraft> drafts, boolean offline) {
    String begin = request.start().begin;
    if (begin != null) {
      String time =
          OptionValidator.startTime(begin, ZonedDateTime.now(LocalTimeFormatter.localClock()));
      drafts.forEach(draft -> draft.specTree().put("startAfter", time));
    }
    var resolved = new HashMap<List<DependencyRequest>, List<Dependency>>();
    for (JobDraft draft : drafts) {
      List<DependencyRequest> wanted = DependencyRequest.of(request.start().after, draft);
      if (!wanted.isEmpty()) {
        List<Dependency> after =
            resolved.computeIfAbsent(
                wanted,
                any ->
                    offline
                        ? wanted.stream().map(DependencyRequest::unresolved).toList()
                        : new PredecessorFinder(existing(), cluster.kubectl(), this::warn)
                            .resolve(wanted, draft.spec().runAs().user()));
        draft.specTree().set("after", ApiJson.toTree(after));
      }
    }
  }

  private InputListBuilder check(List<JobDraft> drafts, SolverCatalog solvers) {
    new SweepValueCheck(solvers, this::warn).check(drafts, request.solverArguments());
    var inputs = new InputListBuilder(request.inputs(), solvers, drafts, this::warn);
    if (!request.inputs().noCheck) {
      new DeckPreflightCheck(solvers, inputs, this::warn, err).check(drafts);
    }
    drafts.forEach(new CheckpointSupportCheck(solvers, inputs, this::note)::applyTo);
    inputs.record();
    drafts.forEach(solvers::checkOrderSize);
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

  private SubmittedJobs create(DraftedJobs batch, Prepared jobs, boolean mayRename) {
    var creator =
        new DynaJobCreator(allJobs(), new DynaJobSender(allJobs(), jobs.environments(), err));
    Function<DryRunOption.Mode, SubmittedJobs> create =
        how ->
            batch.isSweep()
                ? creator.sweep(batch, existing(), how)
                : creator.single(batch, mayRename, how);
    if (mode == DryRunOption.Mode.NONE && batch.drafts().get(0).isInS3()) {
      new InputUploader(cluster.kubectl(), request.s3().overwrite, err)
          .upload(batch.drafts(), jobs.inputs(), create.apply(DryRunOption.Mode.SERVER).created());
    }
    SubmittedJobs result = create.apply(mode);
    if (!result.found().isEmpty()) {
      note(
          "%d jobs of sweep %s were there from an earlier submission."
              .formatted(result.found().size(), batch.name()));
    }
    if (batch.isSweep() && mode == DryRunOption.Mode.NONE) {
      err.line(
          "To follow the sweep: "
              + cluster.kubectl().suggest("nightgrid list --sweep " + batch.name()));
    }
    return result;
  }

  private JobQuery allJobs() {
    if (allJobs == null) {
      allJobs = JobQuery.allIn(cluster.kubectl(), cluster.namespace());
    }
    return allJobs;
  }

  /** The list may be long, so it is read once, and only for a submission that needs it. */
  private List<DynaJobView> existing() {
    if (existing == null) {
      existing = allJobs().list();
    }
    return existing;
  }

  /** The jobs of a sweep share includes, and so their warnings. Each is given once. */
  private void warn(String warning) {
    if (shownMessages.add(warning)) {
      err.warning(warning);
    }
  }

  private void note(String note) {
    if (shownMessages.add(note)) {
      err.message("note: " + note);
    }
  }

  private record Prepared(
      DraftedJobs batch, InputListBuilder inputs, BatchEnvironments environments) {}
}
