package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.CommandSpec;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.batch.model.PathPattern;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.kubectl.Kubectl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of one submission: a single one, or a sweep.
 *
 * @param name the job's, or the sweep's, with which its jobs' names start
 */
public record DraftedJobs(
    String name, List<JobDraft> drafts, boolean isSweep, @Nullable Integer maxRunning) {
  static final int MAX_JOBS = 10_000;

  public List<DynaJobView> manifests() {
    return drafts.stream().map(this::manifest).toList();
  }

  /**
   * Returns this batch under the first name that no job, sweep, output file or folder of results
   * has yet. A sweep keeps the name of an earlier submission of itself that was cut off, and so
   * completes that.
   */
  public DraftedJobs withUnusedName(List<DynaJobView> existing) {
    Set<String> jobs = existing.stream().map(DynaJobView::name).collect(Collectors.toSet());
    Map<String, List<DynaJobView>> sweeps =
        existing.stream().collect(Collectors.groupingBy(DynaJobView::sweep));
    for (int number = 1; ; number++) {
      var batch =
          new DraftedJobs(DefaultJobNamer.numbered(name, number), drafts, isSweep, maxRunning);
      List<DynaJobView> earlier = sweeps.get(batch.name());
      boolean fits =
          earlier != null
              ? isSweep && batch.completes(earlier)
              : !jobs.contains(batch.name())
                  && drafts.stream().allMatch(draft -> batch.isFree(draft, jobs));
      if (fits) {
        return batch;
      }
    }
  }

  /**
   * Returns the jobs of this sweep that an earlier, broken-off submission has made.
   *
   * @throws CommandException if a name belongs to some other job
   */
  public List<DynaJobView> alreadyAmong(List<DynaJobView> existing, Kubectl kubectl) {
    var wanted = manifests().stream().collect(Collectors.toMap(DynaJobView::name, job -> job));
    List<DynaJobView> found =
        existing.stream().filter(job -> wanted.containsKey(job.name())).toList();
    for (DynaJobView job : found) {
      if (!source(job).equals(source(wanted.getOrDefault(job.name(), job)))) {
        throw nameTaken(job.name(), kubectl);
      }
    }
    return found;
  }

  public static CommandException nameTaken(String name, Kubectl kubectl) {
    return CommandException.refused(
        ("There is already a job %s. Give another --name, or remove it: %s\n"
                + "If it has failed, run it again with your corrections: %s")
            .formatted(
                name,
                kubectl.suggest("delete dynajob " + name),
                kubectl.suggest("nightgrid retry " + name)));
  }

  /** Jobs are made in order, so a submission that was cut off lacks its last one. */
  private boolean completes(List<DynaJobView> earlier) {
    String last = nameOf(drafts.get(drafts.size() - 1));
    if (earlier.stream().anyMatch(job -> job.name().equals(last) || job.spec().cancel())) {
      return false;
    }
    var wanted = drafts.stream().collect(Collectors.toMap(this::nameOf, draft -> draft));
    return earlier.stream()
        .allMatch(
            job ->
                wanted.containsKey(job.name())
                    && isSameSubmission(job, manifest(wanted.get(job.name()))));
  }

  private static boolean isSameSubmission(DynaJobView made, DynaJobView wanted) {
    return source(made).equals(source(wanted))
        && made.spec().runAs().user() == wanted.spec().runAs().user()
        && Objects.equals(made.spec().sweep(), wanted.spec().sweep())
        && Objects.equals(made.spec().inputList(), wanted.spec().inputList())
        && Objects.equals(made.spec().after(), wanted.spec().after());
  }

  /** Returns what the job computes. */
  private static List<Object> source(DynaJobView job) {
    CommandSpec command = job.spec().command();
    String script = command == null ? "" : command.script() + " " + command.scriptFile();
    DynaJobSpec.Storage storage = job.spec().storage();
    String url = storage.s3() == null ? "" : storage.s3().url();
    return List.of(
        job.sweep(),
        Objects.toString(storage.path(), ""),
        url,
        job.input(),
        job.spec().args(),
        script);
  }

  private boolean isFree(JobDraft draft, Set<String> jobs) {
    String job = nameOf(draft);
    return !jobs.contains(job)
        && draft.outputs().stream().noneMatch(output -> isLeftByEarlierJob(output, job))
        && (draft.input() == null
            || !Files.exists(
                SubmitPathResolver.workFolderOf(draft.input()).resolve("results").resolve(job)));
  }

  /** A file whose path holds no name is the same under every name, and so takes none. */
  private boolean isLeftByEarlierJob(Path output, String job) {
    Path file =
        Path.of(
            output.toString().replace(PathPattern.JOB_ID, job).replace(PathPattern.ARRAY_ID, name));
    return !file.equals(output) && Files.exists(file);
  }

  public String nameOf(JobDraft draft) {
    return isSweep ? JobNameSanitizer.sanitize(name + "-" + draft.name()) : name;
  }

  public DynaJobView manifest(JobDraft draft) {
    ObjectNode job = draft.manifest().deepCopy();
    job.withObjectProperty("metadata").put("name", nameOf(draft));
    if (isSweep) {
      job.withObject("/metadata/labels").put(ApiNames.SWEEP, name);
      ObjectNode sweep = job.withObject("/spec/sweep").put("name", name).put("size", drafts.size());
      if (maxRunning != null) {
        sweep.put("maxRunning", OptionValidator.within("--max-running", maxRunning, 1_000_000));
      }
    }
    return DynaJobView.of(job);
  }
}
