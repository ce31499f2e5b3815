package io.nightgrid.cli.submit.dependency;

import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.cli.job.DynaJobView;
import java.util.List;
import java.util.Optional;

/** A job, or a sweep with its jobs, that another job may wait for. */
record Predecessor(String name, List<DynaJobView> jobs, boolean isSweep) {
  static Predecessor of(DynaJobView job) {
    return new Predecessor(job.name(), List.of(job), false);
  }

  DynaJobView first() {
    return jobs.get(0);
  }

  Dependency dependency(Dependency.Outcome outcome) {
    return isSweep
        ? new Dependency(null, null, name, outcome)
        : new Dependency(name, first().uid(), null, outcome);
  }

  /** Says why a job that waits for this outcome can't start, if that is already known. */
  Optional<String> whyNever(Dependency.Outcome outcome) {
    for (DynaJobView job : jobs) {
      if (job.reason().equals("DependencyNeverSatisfied")) {
        return Optional.of(
            "The job waits for %s, which can't start either. %s"
                .formatted(job.name(), job.message()));
      }
    }
    if (outcome == Dependency.Outcome.FAILURE && jobs.stream().allMatch(DynaJobView::succeeded)) {
      return Optional.of(
          "The job can never start, since it waits for %s to fail, which has succeeded."
              .formatted(name));
    }
    return jobs.stream()
        .filter(job -> outcome == Dependency.Outcome.SUCCESS && job.hasEnded() && !job.succeeded())
        .findFirst()
        .map(
            job ->
                "The job can't start unless %s, which has ended as %s, is retried and succeeds."
                    .formatted(job.name(), job.phase()));
  }
}
