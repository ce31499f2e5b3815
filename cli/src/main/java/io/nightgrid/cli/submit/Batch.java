package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.JobNames;
import io.nightgrid.cli.shell.Kubectl;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of one submission: a single one, or a sweep.
 *
 * @param name the job's, or the sweep's, with which its jobs' names start
 */
record Batch(String name, List<Draft> drafts, boolean isSweep, @Nullable Integer maxRunning) {
  List<JobTree> manifests() {
    return drafts.stream().map(this::manifest).toList();
  }

  /** Returns this batch under the first name that no job, sweep or folder of results has yet. */
  Batch avoiding(List<JobTree> existing) {
    Set<String> jobs = existing.stream().map(JobTree::name).collect(Collectors.toSet());
    Set<String> sweeps = existing.stream().map(JobTree::sweep).collect(Collectors.toSet());
    for (int number = 1; ; number++) {
      var batch = new Batch(Names.numbered(name, number), drafts, isSweep, maxRunning);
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
  List<JobTree> alreadyAmong(List<JobTree> existing, Kubectl kubectl) {
    var wanted = manifests().stream().collect(Collectors.toMap(JobTree::name, job -> job));
    List<JobTree> found = existing.stream().filter(job -> wanted.containsKey(job.name())).toList();
    for (JobTree job : found) {
      if (!source(job).equals(source(wanted.getOrDefault(job.name(), job)))) {
        throw taken(job.name(), kubectl);
      }
    }
    return found;
  }

  static CommandException taken(String name, Kubectl kubectl) {
    return new CommandException(
        Exit.REFUSED,
        "There is already a job %s. Give another --name, or remove it: %s"
            .formatted(name, kubectl.suggest("delete dynajob " + name)));
  }

  private static List<String> source(JobTree job) {
    return List.of("/sweep/name", "/storage/path", "/storage/s3/url", "/input").stream()
        .map(pointer -> job.spec().at(pointer).asText())
        .toList();
  }

  private boolean isFree(Draft draft, Set<String> jobs) {
    String job = nameOf(draft);
    return !jobs.contains(job)
        && (draft.input() == null
            || !Files.exists(Places.workFolderOf(draft.input()).resolve("results").resolve(job)));
  }

  private String nameOf(Draft draft) {
    return isSweep ? JobNames.of(name + "-" + draft.name()) : name;
  }

  private JobTree manifest(Draft draft) {
    ObjectNode job = draft.manifest().deepCopy();
    job.withObjectProperty("metadata").put("name", nameOf(draft));
    if (isSweep) {
      job.withObject("/metadata/labels").put(JobTree.SWEEP_LABEL, name);
      ObjectNode sweep = job.withObject("/spec/sweep").put("name", name).put("size", drafts.size());
      if (maxRunning != null) {
        sweep.put("maxRunning", Values.within("--max-running", maxRunning, 1_000_000));
      }
    }
    return new JobTree(job);
  }
}
