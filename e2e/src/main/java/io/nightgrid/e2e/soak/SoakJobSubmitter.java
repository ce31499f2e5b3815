package io.nightgrid.e2e.soak;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.PromiseChecker;
import io.nightgrid.e2e.soak.check.SoakLog;
import io.nightgrid.e2e.soak.check.ViolationLog;
import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps the queue filled with jobs, and has each result checked. */
final class SoakJobSubmitter {
  private final SoakCluster cluster;
  private final LammpsImpactExample impact;
  private final PromiseChecker checker;
  private final ViolationLog violations;

  private final Path undisturbed;
  private final Map<String, ExampleJob> unfinished = new TreeMap<>();
  private int submitted;
  private int retries;

  SoakJobSubmitter(SoakCluster cluster, int legs, PromiseChecker checker, ViolationLog violations) {
    this.cluster = cluster;
    this.impact = new LammpsImpactExample(cluster.site(), legs, SoakCluster.RANKS);
    this.checker = checker;
    this.violations = violations;

    undisturbed = impact.uninterruptedResult();
  }

  int submitted() {
    return submitted;
  }

  int retries() {
    return retries;
  }

  boolean isDone() {
    return unfinished.isEmpty();
  }

  /** Needs the API server and the store. */
  void topUp(int jobs) {
    while (unfinished.size() < jobs) {
      submit(prepare());
    }
  }

  ExampleJob prepare() {
    String name = "impact-" + ++submitted;
    ExampleJob job =
        impact
            .prepare(name)
            .with("/spec/checkpoint/every", "3s")
            .with("/spec/env", List.of(Map.of("name", ObservedProcess.Gang.JOB, "value", name)));
    job.letFinish();
    return job;
  }

  void submit(ExampleJob job) {
    unfinished.put(job.name(), job.submit());
  }

  /** Deletes a job and makes it again under its name, unless it has ended. */
  void replace(String name) {
    ExampleJob job = unfinished.get(name);
    if (job != null) {
      cluster.controlPlane().admin().run("delete", "dynajob", name);
      job.submit();
    }
  }

  /** Needs the API server. */
  void collectResults() {
    for (ExampleJob job : List.copyOf(unfinished.values())) {
      job.readStatus().ifPresent(status -> collectResults(job, status));
    }
  }

  private void collectResults(ExampleJob job, DynaJobStatus status) {
    if ("Suspended".equals(status.phase())) {
      // Three faults in a row can deny a job any progress. It then waits for its engineer.
      SoakLog.print("%s is retried: %s".formatted(job.name(), status.message()));
      job.with("/spec/retry", ++retries).submit();
    } else if (status.finishedAt() != null) {
      unfinished.remove(job.name());
      SoakLog.print("%s has %s: %s".formatted(job.name(), status.phase(), status.message()));
      if (!"Succeeded".equals(status.phase())) {
        violations.add(CheckedPromise.RIGHT_RESULT, job.name() + " failed");
      }
      Path share = job.folder().resolveSibling("");
      Path result = share.relativize(job.result(LammpsImpactExample.RESULT));
      checker.checkResult(cluster.fileServer().disk().folder().resolve(result), undisturbed);
    }
  }

  /** Counts each job that has not ended as a violation, and deletes all. */
  void failUnfinished() {
    unfinished.forEach(
        (name, job) ->
            violations.add(
                CheckedPromise.RIGHT_RESULT, name + " never ended: " + job.readStatus()));
    LocalKubectl admin = cluster.controlPlane().admin();
    UncheckedFiles.write(
        cluster.site().cluster().sandbox().logs().resolve("jobs.yaml"),
        admin.run("get", "dynajobs,pods,events", "--output=yaml"));
    admin.run("delete", "dynajobs", "--all", "--wait=false");
  }
}
