package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.ClusterOptions;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.DryRun;
import io.nightgrid.cli.shell.JobNames;
import io.nightgrid.cli.shell.Jobs;
import io.nightgrid.cli.shell.ProgressBar;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.cli.upload.Upload;
import io.nightgrid.launcher.store.InputList;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The steps of a submission. Nothing is uploaded or created until every check has passed. */
final class Submit {
  private static final String S3_URL = "/storage/s3/url";
  private static final Duration KEPT_FOR = Duration.ofDays(30);

  private final Request request;
  private final ClusterOptions cluster;
  private final DryRun.Mode mode;
  private final JobPrinter printer;
  private final Terminal err;
  private final Set<String> warnings = new HashSet<>();

  Submit(
      Request request, ClusterOptions cluster, DryRun.Mode mode, JobPrinter printer, Terminal err) {
    this.request = request;
    this.cluster = cluster;
    this.mode = mode;
    this.printer = printer;
    this.err = err;
  }

  /** Returns the jobs, having printed them. */
  List<JobTree> run() {
    Batch batch = draft();
    var self = new Identity(request.job(), this::warn);
    for (Draft draft : batch.drafts()) {
      self.applyTo(draft);
      new Overrides(request.job(), request.solverArguments()).applyTo(draft.manifest());
      // A dry run's manifest may be kept in Git, where a job that has expired would run again.
      if (mode == DryRun.Mode.NONE && !request.job().keep) {
        draft.spec().put("ttlSecondsAfterFinished", KEPT_FOR.toSeconds());
      }
      if (cluster.givenNamespace() != null) {
        draft.manifest().withObjectProperty("metadata").put("namespace", cluster.givenNamespace());
      }
    }
    boolean offline = mode == DryRun.Mode.CLIENT;
    Solvers solvers = offline ? Solvers.UNKNOWN : Solvers.of(cluster.kubectl());
    batch.drafts().forEach(draft -> solvers.choose(draft.spec()));
    InputLists inputs = check(batch.drafts(), solvers);
    Creator.Result result =
        offline ? new Creator.Result(batch, batch.manifests(), List.of()) : create(batch, inputs);
    printer.print(result.all(), !batch.isSweep(), out -> describe(result, out));
    return result.all();
  }

  private InputLists check(List<Draft> drafts, Solvers solvers) {
    var inputs = new InputLists(request.inputs(), solvers, drafts, this::warn);
    if (!request.inputs().noCheck) {
      new Preflight(solvers, inputs, this::warn, err).check(drafts);
    }
    drafts.forEach(draft -> solvers.checkOrderSize(draft.spec()));
    drafts.forEach(new CheckpointSupport(solvers, inputs, this::note)::applyTo);
    inputs.record();
    inputs.summary().ifPresent(this::note);
    return inputs;
  }

  private void checkGroups(List<Draft> drafts, InputLists inputs, GroupAccess access) {
    for (Draft draft : drafts) {
      Path folder = draft.folder();
      if (folder != null && !draft.isInS3()) {
        inputs
            .listOf(draft)
            .ifPresent(list -> access.check(draft.spec().path("runAs"), folder, list));
      }
    }
  }

  private Batch draft() {
    InputOptions inputs = request.inputs();
    var drafter = new Drafter(request, this::warn);
    if (request.isSweep()) {
      List<Path> files = Patterns.expand(inputs.each);
      String name =
          inputs.name == null
              ? Names.ofFolder(Places.commonFolder(files))
              : JobNames.of(inputs.name);
      return new Batch(name, drafter.sweep(files), true, inputs.maxRunning);
    }
    Draft draft =
        inputs.restartFrom == null
            ? drafter.single(Path.of(request.files().get(0)))
            : restart(new Restart(request, JobNames.typed(inputs.restartFrom)), drafter);
    String name = inputs.name == null ? draft.name() : JobNames.typed(inputs.name);
    return new Batch(name, List.of(draft), false, null);
  }

  private Draft restart(Restart restart, Drafter drafter) {
    return mode == DryRun.Mode.CLIENT && !request.files().isEmpty()
        ? restart.alone(drafter.single(Path.of(request.files().get(0))))
        : restart.after(new JobTree(new Jobs(cluster.kubectl()).get(restart.from())));
  }

  private Creator.Result create(Batch batch, InputLists inputs) {
    var all = new JobQuery(cluster.kubectl(), cluster.namespace(), "", List.of());
    if (batch.drafts().get(0).spec().path("runAs").has("supplementalGroups")) {
      GroupAccess.of(all.kubectl(), all.namespace())
          .ifPresent(access -> checkGroups(batch.drafts(), inputs, access));
    }
    var creator = new Creator(all, request.inputs().name == null);
    if (mode == DryRun.Mode.NONE) {
      inputs.save();
      if (batch.drafts().get(0).isInS3()) {
        upload(batch.drafts(), inputs, creator.create(batch, DryRun.Mode.SERVER).created());
      }
    }
    return creator.create(batch, mode);
  }

  /**
   * Sends each list's files once. The jobs are as the server would store them, defaults and all.
   */
  private void upload(List<Draft> drafts, InputLists inputs, List<JobTree> jobs) {
    var unsent = new HashMap<String, Draft>();
    drafts.forEach(draft -> unsent.put(uploadOf(draft.spec()), draft));
    for (JobTree job : jobs) {
      Draft draft = unsent.remove(uploadOf(job.spec()));
      Path folder = draft == null ? null : draft.folder();
      if (draft != null && folder != null) {
        try (var bar = new ProgressBar(err)) {
          InputList list = inputs.listOf(draft).orElseThrow();
          Upload.inputs(cluster.kubectl(), job.json(), folder, list, request.s3().overwrite, bar);
        }
      }
    }
  }

  private static String uploadOf(JsonNode spec) {
    return spec.path("inputList").asText() + spec.at(S3_URL).asText();
  }

  private void describe(Creator.Result result, Terminal out) {
    out.lines(result.found().stream().map(job -> job.reference() + " unchanged"));
    out.lines(result.created().stream().map(job -> job.reference() + " created" + mode.suffix()));
    if (result.batch().isSweep() && mode == DryRun.Mode.NONE) {
      String list = "nightgrid list --sweep " + result.batch().name();
      err.line("To follow the sweep: " + cluster.kubectl().suggest(list));
    }
  }

  /** The jobs of a sweep share includes, and so their warnings. Each is given once. */
  private void warn(String warning) {
    if (warnings.add(warning)) {
      err.message(Colour.YELLOW, "warning: " + warning);
    }
  }

  private void note(String note) {
    if (warnings.add(note)) {
      err.message("note: " + note);
    }
  }
}
