package io.nightgrid.scheduler.model.job;

import io.nightgrid.scheduler.model.site.ApiValueFormat;
import org.jspecify.annotations.Nullable;

/**
 * A job or a sweep of the same namespace that must end before a job starts.
 *
 * @param uid set if only that one job of the name counts
 */
public record JobDependency(boolean sweep, String name, @Nullable String uid, Outcome outcome) {
  /** Returns the text by which a job's status remembers that this one is met. */
  public String key() {
    return (sweep ? "sweep/" : "job/")
        + name
        + (uid == null ? "" : "/" + uid)
        + ":"
        + ApiValueFormat.of(outcome);
  }

  /** How the job or the sweep must end. */
  public enum Outcome {
    SUCCESS,
    FAILURE,
    ANY
  }
}
