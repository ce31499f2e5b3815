package io.nightgrid.batch;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Reads JobQueues as the API server sends them, for programs that have no Kubernetes client. */
public final class JobQueueMapper {
  private JobQueueMapper() {}

  public static QueueRules rules(JsonNode queue) {
    JsonNode spec = queue.path("spec");
    return new QueueRules(
        queue.at("/metadata/name").asText(),
        spec.path("priority").asInt(),
        duration(spec.path("maxCpuTime")),
        duration(spec.path("maxRunTime")),
        spec.hasNonNull("maxRunningJobs") ? spec.path("maxRunningJobs").asInt() : null,
        spec.hasNonNull("closesAt")
            ? OffsetDateTime.parse(spec.path("closesAt").asText()).toInstant()
            : null);
  }

  /** Reads a time such as {@code 1h30m}, and returns null for a field that isn't set. */
  public static @Nullable Duration duration(JsonNode text) {
    return text.isTextual() ? Duration.parse("PT" + text.asText()) : null;
  }
}
