package io.nightgrid.cli.list;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.job.Times;
import io.nightgrid.cli.shell.Ages;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.Table;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A job as a row, under the headings that {@code kubectl get dynajobs} has too. */
record Columns(boolean withNamespace, boolean wide, Clock clock) {
  Table table() {
    return new Table(
            join(
                "NAMESPACE",
                List.of(
                    "NAME", "PHASE", "REASON", "WHERE", "PERCENT", "FINISH", "CHECKPOINT", "AGE"),
                List.of("RANKS", "ATTEMPT", "MESSAGE")))
        .tint("PHASE", Columns::colourOf);
  }

  /** Keeps the rows of a watch in line as jobs go their usual way. */
  static void leaveRoomForChanges(Table table) {
    table
        .reserve("PHASE", "Checkpointing")
        .reserve("REASON", "OwnerReturned")
        .reserve("WHERE", "ws-0412 +2")
        .reserve("FINISH", "Sat 04:10");
  }

  List<String> row(JobTree job, String phase) {
    return row(job, phase, clock.instant());
  }

  /** Returns what must differ for a change to be worth a new row. Growing older is no change. */
  List<String> gist(JobTree job) {
    List<String> cells = row(job, job.phase(), Instant.EPOCH);
    cells.add(checkpointTime(job));
    return cells;
  }

  private List<String> row(JobTree job, String phase, Instant now) {
    JsonNode status = job.status();
    return join(
        job.namespace(),
        List.of(
            job.name(),
            phase,
            job.reason(),
            status.path("where").asText(),
            status.path("percentDone").asText(),
            Times.finishOf(job, clock),
            Ages.since(checkpointTime(job), now),
            Ages.since(job.json().path("metadata").path("creationTimestamp").asText(), now)),
        List.of(
            job.spec().path("ranks").asText(),
            status.path("attempt").path("number").asText(),
            String.join(" ", job.message().lines().map(String::strip).toList())));
  }

  private static String checkpointTime(JobTree job) {
    return job.status().path("lastCheckpoint").path("committedAt").asText();
  }

  private List<String> join(String namespace, List<String> usual, List<String> further) {
    var cells = new ArrayList<String>();
    if (withNamespace) {
      cells.add(namespace);
    }
    cells.addAll(usual);
    if (wide) {
      cells.addAll(further);
    }
    return cells;
  }

  private static Colour colourOf(String phase) {
    return switch (phase) {
      case "Starting", "Running", "Checkpointing" -> Colour.CYAN;
      case "Succeeded" -> Colour.GREEN;
      case "Failed" -> Colour.RED;
      case "Suspended", "Stopped", "Cancelled" -> Colour.YELLOW;
      default -> Colour.PLAIN;
    };
  }
}
