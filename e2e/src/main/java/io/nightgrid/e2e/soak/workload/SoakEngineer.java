package io.nightgrid.e2e.soak.workload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.JobFilesChecker;
import io.nightgrid.e2e.soak.check.SoakLog;
import io.nightgrid.e2e.soak.check.ViolationLog;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keeps the queue filled with each workload in turn, makes users' mistakes, and has each result
 * checked. All that it does needs the API server and the share.
 */
public final class SoakEngineer {
  private final SoakCluster cluster;
  private final SoakEngineerShell shell;
  private final ViolationLog violations;
  private final List<SoakWorkload> workloads;
  private final Map<SoakWorkload, SoakExample> examples = new EnumMap<>(SoakWorkload.class);
  private final Map<String, SoakJob> unfinished = new TreeMap<>();
  private final Set<String> retried = new TreeSet<>();
  private int submitted;
  private int turn;

  /** Runs each workload once without Nightgrid, for the results to compare with. */
  public SoakEngineer(SoakCluster cluster, List<SoakWorkload> workloads, ViolationLog violations) {
    this.cluster = cluster;
    this.shell = new SoakEngineerShell(cluster);
    this.violations = violations;
    this.workloads = workloads;
    workloads.forEach(each -> examples.put(each, SoakExample.prepare(each, cluster, shell)));
  }

  public int submitted() {
    return submitted;
  }

  /** Returns the jobs that went on only because their engineer retried them. */
  public Set<String> retried() {
    return new TreeSet<>(retried);
  }

  public boolean isDone() {
    return unfinished.isEmpty();
  }

  public void topUp(int jobs) {
    if (unfinished.size() < jobs) {
      submit(workloads.get(turn++ % workloads.size()));
    }
  }

  /** Returns the name of the new job. */
  public String submit(SoakWorkload workload) {
    return submit(newJob(workload));
  }

  private SoakJob newJob(SoakWorkload workload) {
    String name = workload.label() + "-" + ++submitted;
    if (workload == SoakWorkload.SLURM) {
      // A full disk would fail its script on Slurm's own nodes, with or without Nightgrid.
      cluster.fileServer().addVolume(name);
    }
    Path folder = cluster.fileServer().share().resolve(name);
    return new SoakJob(requireNonNull(examples.get(workload)), folder, shell);
  }

  private String submit(SoakJob job) {
    job.writeInputs();
    job.submit();
    unfinished.put(job.name(), job);
    return job.name();
  }

  /**
   * Says whether a job is unfinished and Nightgrid's own. Slurm reads a job's files when it starts
   * the job, so no edit or copy is a mistake there.
   */
  public boolean hasSubmitted(String name) {
    return unfinished.containsKey(name) && !job(name).isInSlurm();
  }

  /** Deletes a job and submits it again under its name. */
  public void replace(String name) {
    job(name).delete();
    job(name).undoEdit();
    job(name).submit();
  }

  /** Edits an input, and still expects the results of what was submitted. */
  public void edit(String name) {
    job(name).editInputs();
  }

  /** Copies a job's folder with its store and its results so far, and submits the copy. */
  public void copyFolder(String name) {
    SoakJob copy = newJob(job(name).example().workload());
    job(name).copyFolderTo(copy);
    submit(copy);
  }

  public void removeStore(String name) {
    job(name).removeStore();
  }

  private SoakJob job(String name) {
    return requireNonNull(unfinished.get(name), name);
  }

  /** Helps each job that asks for it, and has the files of those that have ended checked. */
  public void attendToJobs() {
    Map<String, DynaJobStatus> statuses =
        cluster.dynaJobs().stream()
            .filter(SoakEngineer::hasCurrentStatus)
            .collect(toMap(job -> job.getMetadata().getName(), DynaJob::getStatus));
    for (SoakJob job : List.copyOf(unfinished.values())) {
      if (job.isInSlurm() ? hasEndedInSlurm(job) : hasSucceeded(job, statuses)) {
        unfinished.remove(job.name());
        SoakLog.print(job.name() + " has ended");
        checkFiles(job);
      }
    }
  }

  private static boolean hasCurrentStatus(DynaJob job) {
    return job.getStatus() != null
        && job.getMetadata().getGeneration().equals(job.getStatus().observedGeneration());
  }

  private boolean hasEndedInSlurm(SoakJob job) {
    String state = cluster.batch().slurm().show(job.batchId(), "%T");
    if (state.matches("FAILED|CANCELLED|TIMEOUT|NODE_FAIL")) {
      violations.add(CheckedPromise.BORROWED_JOB_RUNS_ONCE, job.name() + " is " + state);
      return true;
    }
    return state.equals("COMPLETED");
  }

  private boolean hasSucceeded(SoakJob job, Map<String, DynaJobStatus> statuses) {
    for (String name : job.jobNames()) {
      DynaJobStatus status = statuses.get(name);
      String phase = status == null ? "" : status.phase();
      if (status != null && ("Suspended".equals(phase) || "Failed".equals(phase))) {
        help(job, name, status);
      }
      if (!"Succeeded".equals(phase)) {
        return false;
      }
    }
    return true;
  }

  /** A job waits for its engineer after three faults in a row, or if its list of inputs is gone. */
  private void help(SoakJob job, String name, DynaJobStatus status) {
    String state = "%s is %s: %s".formatted(name, status.phase(), status.message());
    job.undoEdit();
    if (job.wasEdited() && "InputChanged".equals(status.reason())) {
      SoakLog.print(state + " The edit is undone.");
      job.run("kubectl nightgrid resume " + name);
      return;
    }
    if (!"NoProgress".equals(status.reason()) && !job.lostItsStore()) {
      violations.add(CheckedPromise.RIGHT_RESULT, state);
    }
    SoakLog.print("RETRY " + state);
    retried.add(name);
    String answer = job.run("kubectl nightgrid retry %s || true".formatted(name));
    if (answer.contains("have been deleted")) {
      replace(job.name());
    } else if (job.lostItsStore() && answer.contains("would not take the change")) {
      // Without its list of inputs, retry can't tell an edit that was undone from a change.
      job.run("kubectl nightgrid retry --keep-inputs " + name);
    }
  }

  private void checkFiles(SoakJob job) {
    if (job.wasEdited()) {
      job.undoEdit();
    }
    new JobFilesChecker(job.expectedFiles(cluster.fileServer().disk().folder()), violations)
        .check(
            job.isInSlurm() ? CheckedPromise.BORROWED_JOB_RUNS_ONCE : CheckedPromise.RIGHT_RESULT);
  }

  /** Counts each job that has not ended as a violation, and deletes all. */
  public void failUnfinished() {
    unfinished
        .keySet()
        .forEach(name -> violations.add(CheckedPromise.RIGHT_RESULT, name + " never ended"));
    UncheckedFiles.write(
        cluster.sandbox().logs().resolve("jobs.yaml"),
        cluster.kubectl().run("get", "dynajobs,pods,events", "--all-namespaces", "--output=yaml"));
    cluster.batch().slurm().run("scancel", "--user=" + LocalJobUser.current().user());
    cluster.kubectl().run("delete", "dynajobs", "--all", "--wait=false");
  }
}
