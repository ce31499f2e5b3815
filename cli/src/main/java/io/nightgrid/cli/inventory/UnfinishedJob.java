package io.nightgrid.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.common.DurationParser;
import io.nightgrid.scheduler.model.job.QueueChoice;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A DynaJob that has not ended, as the API server sent it. */
public record UnfinishedJob(JsonNode json) {
  /** Returns its namespace and name. */
  public String name() {
    return json.at("/metadata/namespace").asText() + "/" + json.at("/metadata/name").asText();
  }

  /** Returns its virtual organisation, or nothing for a local job. */
  public String vo() {
    return json.at("/metadata/labels").path("nightgrid.io/vo").asText();
  }

  public int ranks() {
    return json.at("/spec/ranks").asInt();
  }

  public boolean running() {
    return json.at("/status/attempt").isObject();
  }

  public boolean waiting() {
    return json.at("/status/phase").asText("Pending").equals("Pending");
  }

  /** Returns whether it waits only for its turn, and not for a person or another job. */
  public boolean waitsForCapacity() {
    String reason = json.at("/status/reason").asText();
    return waiting()
        && !reason.equals("SweepFull")
        && !reason.equals("AwaitingDump")
        && ApiValueFormat.parse(WaitReason.class, reason)
            .filter(WaitReason::needsIntervention)
            .isEmpty();
  }

  /** Returns when it was submitted or, if it has run, when it last left its hosts. */
  public Instant waitingSince() {
    JsonNode history = json.at("/status/history");
    return Instant.parse(
        history.isEmpty()
            ? json.at("/metadata/creationTimestamp").asText()
            : history.path(history.size() - 1).path("endedAt").asText());
  }

  /** Returns the earliest time at which a running job is expected to leave its hosts. */
  public Optional<Instant> expectedEnd() {
    return Stream.of("estimatedFinish", "attempt/terms/expectedEnd", "attempt/stopAt")
        .map(field -> json.at("/status/" + field))
        .filter(JsonNode::isTextual)
        .map(time -> Instant.parse(time.asText()))
        .min(Instant::compareTo);
  }

  public Map<String, Integer> ranksByHost() {
    var ranks = new HashMap<String, Integer>();
    json.at("/status/attempt/hosts")
        .forEach(host -> ranks.put(host.path("node").asText(), host.path("ranks").asInt()));
    return ranks;
  }

  /** Returns the name of the queue that it runs in, or that the planner chooses for it. */
  public String queue(List<QueueRules> queues) {
    if (running()) {
      return json.at("/status/queueName").asText();
    }
    JsonNode named = json.at("/spec/queueName");
    if (named.isTextual()) {
      return QueueChoice.named(queues, named.asText()).map(QueueRules::name).orElse(named.asText());
    }
    Duration runTime =
        json.at("/spec/runTime").isTextual()
            ? DurationParser.parse(json.at("/spec/runTime").asText())
            : null;
    Duration cpuTime =
        json.at("/spec/cpuTime").isTextual()
            ? DurationParser.parse(json.at("/spec/cpuTime").asText())
            : null;
    if (cpuTime == null && runTime != null) {
      cpuTime = runTime.multipliedBy(ranks());
    }
    return QueueChoice.fitting(queues, cpuTime, runTime).map(QueueRules::name).orElse("");
  }
}
