package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.nightgrid.kubectl.ApiJson;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of a Lease that the checks read. */
record LeaseView(Metadata metadata, Spec spec) {
  String name() {
    return metadata.name();
  }

  /** Returns when the API server took the last renewal, by its own clock. */
  Optional<Instant> renewedAt() {
    return metadata.managedFields().stream()
        .filter(write -> write.fieldsV1().spec().containsKey("f:renewTime"))
        .flatMap(write -> ApiJson.instant(write.time()).stream())
        .max(Comparator.naturalOrder());
  }

  record Metadata(String name, List<ManagedFieldsEntry> managedFields) {}

  record ManagedFieldsEntry(String time, Fields fieldsV1) {}

  record Fields(@JsonProperty("f:spec") Map<String, Object> spec) {}

  record Spec(String holderIdentity, String renewTime) {}
}
