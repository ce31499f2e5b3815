package io.nightgrid.operator.usage;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.UsageRecord;
import io.nightgrid.api.v1alpha1.UsageRecordSpec;
import io.nightgrid.core.usage.Book;
import io.nightgrid.core.usage.Sheet;
import io.nightgrid.core.usage.Shelf;
import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the ledger in UsageRecords. A call that the API server fails or refuses throws. */
@Singleton
final class UsageRecords {
  private final KubernetesClient client;
  private final UsageSettings settings;

  UsageRecords(KubernetesClient client, UsageSettings settings) {
    this.client = client;
    this.settings = settings;
  }

  Optional<Copy> load() throws WireFormatException {
    UsageRecord stored = client.resources(UsageRecord.class).withName(Shelf.BOOK).get();
    return stored == null
        ? Optional.empty()
        : Optional.of(
            new Copy(
                Book.parse(CompressedJson.decompress(stored.getSpec().content())),
                stored.getMetadata().getResourceVersion()));
  }

  /** Stores the book. Returns nothing if the stored one isn't that from which it was made. */
  Optional<Copy> save(Copy copy) {
    UsageRecord record = record(Shelf.BOOK, Map.of(), copy.book());
    record.getMetadata().setResourceVersion(copy.version());
    try {
      UsageRecord stored =
          copy.version() == null
              ? client.resource(record).create()
              : client.resource(record).update();
      return Optional.of(new Copy(copy.book(), stored.getMetadata().getResourceVersion()));
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT
          || (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND && copy.version() != null)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Stores the sealed sheets of a book that has been saved, and deletes what is no longer kept.
   * Whoever reads that book would write the same sheets, so one that exists is right.
   */
  void shelve(Book saved, LocalDate today) {
    for (Sheet sheet : saved.sealed()) {
      try {
        client.resource(record(Shelf.name(sheet), Shelf.labels(sheet), sheet)).create();
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
          throw e;
        }
      }
    }
    Shelf.expired(saved, today, settings.totalsKept(), settings.timelinesKept())
        .forEach(
            selector -> client.resources(UsageRecord.class).withLabelSelector(selector).delete());
  }

  private static UsageRecord record(String name, Map<String, String> labels, Object content) {
    var record = new UsageRecord();
    record.setMetadata(new ObjectMetaBuilder().withName(name).withLabels(labels).build());
    record.setSpec(new UsageRecordSpec(CompressedJson.compress(content)));
    return record;
  }

  /**
   * A book in memory.
   *
   * @param version that of the stored book from which it was made; null if there is none
   */
  record Copy(Book book, @Nullable String version) {
    Copy with(Book newBook) {
      return new Copy(newBook, version);
    }
  }
}
