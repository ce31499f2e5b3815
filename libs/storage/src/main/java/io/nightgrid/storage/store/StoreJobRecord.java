package io.nightgrid.storage.store;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The record that says whose store this is. It outlasts the DynaJob.
 *
 * @param namespaceUid tells namespaces of one name in two clusters apart; null if it is not known
 */
public record StoreJobRecord(
    int version, String name, String namespace, @Nullable String namespaceUid, long user) {
  static final String KEY = "job.json";
  private static final int VERSION = 1;

  public StoreJobRecord {
    Objects.requireNonNull(name, "name");
    Objects.requireNonNull(namespace, "namespace");
  }

  /** Returns nothing for a store of a release that wrote no such record, or if it is damaged. */
  public static Optional<StoreJobRecord> of(JobStore store) throws IOException {
    Optional<String> text = store.read(KEY);
    try {
      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(VersionedJson.read(text.get(), StoreJobRecord.class, VERSION));
    } catch (WireFormatException damagedOrNewer) {
      return Optional.empty();
    }
  }

  public static void record(JobStore store, JobOrder job) throws IOException {
    if (store.read(KEY).isEmpty()) {
      JobOrder.Submission submission = job.submission();
      var owner =
          new StoreJobRecord(
              VERSION, job.name(), submission.namespace(), submission.namespaceUid(), job.user());
      store.createIfAbsent(KEY, VersionedJson.write(owner) + "\n");
    }
  }
}
