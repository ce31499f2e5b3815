package io.nightgrid.storage.store;

import java.io.IOException;

/**
 * The record that a batch job's program has gone on from a checkpoint. It is written first, so
 * without it the job's output ends at that checkpoint.
 */
public record ResumedMarker(JobStore store, int checkpoint) {
  public boolean isPresent() throws IOException {
    return store.read(key()).isPresent();
  }

  public void create() throws IOException {
    store.createIfAbsent(key(), "resumed\n");
  }

  private String key() {
    return "resumed/" + checkpoint;
  }
}
