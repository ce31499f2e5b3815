package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.kubectl.Kubectl;
import java.nio.file.Files;
import java.util.List;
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
  public List<DynaJobView> manifests() {
    return drafts.stream().map(this::manifest).toList();
  }

  /** Returns this batch under the first name that no job, sweep or folder of results has yet. */
  public DraftedJobs withUnusedName(List<DynaJobView> existing) {
    Set<String> jobs = existing.stream().map(DynaJobView::name).collect(Collectors.toSet());
    Set<String> sweeps = existing.stream().map(DynaJobView::sweep).collect(Collectors.toSet());
    for (int number = 1; ; number++) {
      var batch =
          new DraftedJobs(DefaultJobNamer.numbered(name, number), drafts, isSweep, maxRunning);
      if (!(isSweep && sweeps.contains(batch.name()))
          && drafts.stream().allMatch(draft -> batch.isFree(draft, jobs))) {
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
        "There is already a job %s. Give another --name, or remove it: %s"
            .formatted(name, kubectl.suggest("delete dynajob " + name)));
  }

  private static List<String> source(DynaJobView job) {
    DynaJobSpec.Storage storage = job.spec().storage();
    String url = storage.s3() == null ? "" : storage.s3().url();
    return List.of(job.sweep(), Objects.toString(storage.path(), ""), url, job.input());
  }

  private boolean isFree(JobDraft draft, Set<String> jobs) {
    String job = nameOf(draft);
    return !jobs.contains(job)
        && (draft.input() == null
            || !Files.exists(
                SubmitPathResolver.workFolderOf(draft.input()).resolve("results").resolve(job)));
  }

  private String nameOf(JobDraft draft) {
    return isSweep ? JobNameSanitizer.sanitize(name + "-" + draft.name()) : name;
  }

  private DynaJobView manifest(JobDraft draft) {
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
