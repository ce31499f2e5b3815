package io.nightgrid.storage.store;

import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.util.UUID;

/**
 * The record that a job's program has begun since {@code spec.retry} was last raised. It is written
 * first, so a program that has no record has not run, whatever the operator knows.
 */
public record BegunMarker(JobStore store, JobOrder job) {
  public boolean isPresent() throws IOException {
    return store.read(key()).isPresent();
  }

  /**
   * Writes the record, and says whether this call was the first, even among those of one attempt.
   */
  public boolean create() throws IOException {
    return store.createIfAbsent(
        key(), "attempt %d %s\n".formatted(job.attempt(), UUID.randomUUID()));
  }

  private String key() {
    return "begun-" + job.submission().retry();
  }
}
