package io.nightgrid.storage.store;

import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.util.UUID;

/**
 * The record that a job's program has begun since {@code spec.retry} was last raised. It is written
 * first, so a program that has no record has not run, whatever the operator knows.
 */
public record BegunMarker(JobStore store, JobOrder job) {
  private static final String ANY_RETRY = "begun";

  /** Says whether the program has ever begun, so that its output files may be this job's own. */
  public boolean isPresentForAnyRetry() throws IOException {
    return store.read(ANY_RETRY).isPresent();
  }

  public boolean isPresent() throws IOException {
    return store.read(key()).isPresent();
  }

  /**
   * Writes the record, and says whether this call was the first, even among those of one attempt.
   */
  public boolean create() throws IOException {
    store.createIfAbsent(ANY_RETRY, "begun\n");
    return store.createIfAbsent(
        key(), "attempt %d %s\n".formatted(job.attempt(), UUID.randomUUID()));
  }

  private String key() {
    return "begun-" + job.submission().retry();
  }
}
