package io.nightgrid.operator.usage;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.UsageRecord;
import io.nightgrid.api.v1alpha1.UsageRecordSpec;
import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.usage.DailyUsageSheet;
import io.nightgrid.scheduler.usage.UnsealedUsageLedger;
import io.nightgrid.scheduler.usage.UsageRecordNaming;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the ledger in UsageRecords. A call that the API server fails or refuses throws. */
@Singleton
final class UsageRecordRepository {
  private final KubernetesClient client;
  private final UsageSettings settings;

  UsageRecordRepository(KubernetesClient client, UsageSettings settings) {
    this.client = client;
    this.settings = settings;
  }

  Optional<VersionedLedger> load() throws WireFormatException {
    UsageRecord stored =
        client.resources(UsageRecord.class).withName(UsageRecordNaming.OPEN_LEDGER).get();
    if (stored == null) {
      return Optional.empty();
    }
    var ledger = UnsealedUsageLedger.parse(CompressedJson.decompress(stored.getSpec().content()));
    return Optional.of(new VersionedLedger(ledger, stored.getMetadata().getResourceVersion()));
  }

  /** Returns nothing if another writer has changed the record since it was read. */
  Optional<VersionedLedger> save(VersionedLedger current) {
    UsageRecord record = record(UsageRecordNaming.OPEN_LEDGER, Map.of(), current.ledger());
    record.getMetadata().setResourceVersion(current.version());
    try {
      var resource = client.resource(record);
      UsageRecord stored = current.version() == null ? resource.create() : resource.update();
      return Optional.of(
          new VersionedLedger(current.ledger(), stored.getMetadata().getResourceVersion()));
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT
          || (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND && current.version() != null)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Stores the sealed sheets of a saved ledger, and deletes expired sheets. Any reader of that
   * ledger would write the same sheets, so a sheet that already exists is correct.
   */
  void storeSealedSheets(UnsealedUsageLedger saved, LocalDate today) {
    for (DailyUsageSheet sheet : saved.sealed()) {
      try {
        var record = record(UsageRecordNaming.name(sheet), UsageRecordNaming.labels(sheet), sheet);
        client.resource(record).create();
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
          throw e;
        }
      }
    }
    UsageRecordNaming.expired(saved, today, settings.totalsKept(), settings.timelinesKept())
        .forEach(
            selector -> client.resources(UsageRecord.class).withLabelSelector(selector).delete());
  }

  private static UsageRecord record(String name, Map<String, String> labels, Object content) {
    var record = new UsageRecord();
    record.setMetadata(new ObjectMetaBuilder().withName(name).withLabels(labels).build());
    record.setSpec(new UsageRecordSpec(CompressedJson.compress(content)));
    return record;
  }

  /** The open ledger, and the resourceVersion that it was read at; null if never stored. */
  record VersionedLedger(UnsealedUsageLedger ledger, @Nullable String version) {
    VersionedLedger with(UnsealedUsageLedger newLedger) {
      return new VersionedLedger(newLedger, version);
    }
  }
}
