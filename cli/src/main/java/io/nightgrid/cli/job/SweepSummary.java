package io.nightgrid.cli.job;

import static java.util.stream.Collectors.joining;

import io.nightgrid.api.v1alpha1.Sweep;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Sums up the jobs of a sweep in a sentence. */
public final class SweepSummary {
  private static final List<String> PHASES =
      List.of("Pending", "Running", "Suspended", "Succeeded", "Failed", "Stopped", "Cancelled");

  private SweepSummary() {}

  public static String of(String name, List<DynaJobView> jobs) {
    Sweep sweep = Objects.requireNonNull(jobs.get(0).spec().sweep());
    int size = Objects.requireNonNullElse(sweep.size(), 0);
    String counts =
        PHASES.stream()
            .filter(phase -> count(jobs, phase) > 0)
            .map(phase -> count(jobs, phase) + " " + phase.toLowerCase(Locale.ROOT))
            .collect(joining(", "));
    return "Sweep %s: %s (%s), %d%% through%s."
        .formatted(
            name,
            size > jobs.size()
                ? jobs.size() + " of its " + size + " jobs"
                : jobs.size() + (jobs.size() == 1 ? " job" : " jobs"),
            counts,
            jobs.stream().mapToInt(DynaJobView::percentComplete).sum() / jobs.size(),
            sweep.maxRunning() != null ? ", at most " + sweep.maxRunning() + " at a time" : "");
  }

  /** A job that is starting or checkpointing holds hosts, and so counts as running. */
  private static long count(List<DynaJobView> jobs, String phase) {
    return jobs.stream()
        .filter(job -> phase.equals(PHASES.contains(job.phase()) ? job.phase() : "Running"))
        .count();
  }
}
