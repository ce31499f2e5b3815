package io.nightgrid.cli.submit;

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
    Identity self = Identity.current();
    for (Draft draft : batch.drafts()) {
      self.applyTo(draft, request.job(), this::warn);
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
    if (!request.inputs().noCheck) {
      new Preflight(solvers, this::warn, err).check(batch.drafts());
    }
    batch.drafts().forEach(new CheckpointSupport(solvers, this::note)::applyTo);
    Creator.Result result =
        offline ? new Creator.Result(batch, batch.manifests(), List.of()) : create(batch);
    printer.print(result.all(), !batch.isSweep(), out -> describe(result, out));
    return result.all();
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

  private Creator.Result create(Batch batch) {
    var all = new JobQuery(cluster.kubectl(), cluster.namespace(), "", List.of());
    var creator = new Creator(all, request.inputs().name == null);
    if (mode == DryRun.Mode.NONE && batch.drafts().get(0).isInS3()) {
      upload(batch.drafts(), creator.create(batch, DryRun.Mode.SERVER).all());
    }
    return creator.create(batch, mode);
  }

  /** Sends each folder once. The jobs are as the server would store them, defaults and all. */
  private void upload(List<Draft> drafts, List<JobTree> jobs) {
    var folders = new HashMap<String, Path>();
    for (Draft draft : drafts) {
      if (draft.folder() != null) {
        folders.put(draft.spec().at(S3_URL).asText(), draft.folder());
      }
    }
    for (JobTree job : jobs) {
      Path folder = folders.remove(job.spec().at(S3_URL).asText());
      if (folder != null) {
        try (var bar = new ProgressBar(err)) {
          String input = job.spec().path("input").asText();
          Upload.inputs(cluster.kubectl(), job.json(), folder, input, request.s3().overwrite, bar);
        }
      }
    }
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
