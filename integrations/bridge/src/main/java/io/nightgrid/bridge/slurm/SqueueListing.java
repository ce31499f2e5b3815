package io.nightgrid.bridge.slurm;

import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of squeue, and the reading of its answer. */
final class SqueueListing {
  private static final List<String> FIELDS =
      List.of(
          ("JobArrayID UserName Account Partition State Reason PriorityLong Nice EligibleTime"
                  + " StartTime TimeLimit NumTasks MaxNodes NTPerNode cpus-per-task MinCpus Requeue"
                  + " BatchFlag Feature ReqNodes Reservation tres-per-node tres-per-job"
                  + " tres-per-task OverSubscribe MinMemory tres-alloc Comment")
              .split(" ", -1));

  /** The reasons of a job that would start if nodes were free. */
  private static final Pattern WAITS_FOR_NODES =
      Pattern.compile("Resources|Priority|None|ReqNodeNotAvail.*|Nodes required for job .*");

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");
  private static final Pattern TIME = Pattern.compile("(?:(\\d+)-)?(?:(\\d+):)?(\\d+):(\\d+)");
  private static final Pattern MEMORY = Pattern.compile("\\bmem=([\\d.]+)([KMGTP])");
  private static final Pattern NODES = Pattern.compile("\\bnode=(\\d+)");

  /** Users write some fields, so each field ends in a mark that they can't know. */
  private final String end = "~" + UUID.randomUUID().toString().substring(24) + "~";

  List<String> command(String selection) {
    String format =
        FIELDS.stream().map(field -> field + ":" + end).collect(Collectors.joining(","));
    return SlurmQuery.of("squeue", "--noheader", selection, "--sort=-p,i", "--Format=" + format);
  }

  List<QueuedJob> parse(String output) {
    String[] values = output.split(end, -1);
    // A listing that was cut short would pass for one whose jobs have ended.
    if (values.length % FIELDS.size() != 1 || !values[values.length - 1].isBlank()) {
      throw new BridgeException(
          "squeue's answer can't be read. Check that Slurm is 22.05 or later.");
    }
    var jobs = new ArrayList<QueuedJob>();
    for (int first = 0; first + 1 < values.length; first += FIELDS.size()) {
      jobs.add(new Row(Arrays.asList(values).subList(first, first + FIELDS.size())).toJob());
    }
    return jobs;
  }

  private record Row(List<String> values) {
    QueuedJob toJob() {
      QueuedJob.State state =
          switch (text("State")) {
            case "PENDING" ->
                text("Reason").equalsIgnoreCase("job requeued in held state")
                    ? QueuedJob.State.REQUEUE_HELD
                    : QueuedJob.State.PENDING;
            case "REQUEUE_HOLD" -> QueuedJob.State.REQUEUE_HELD;
            case "RUNNING" -> QueuedJob.State.RUNNING;
            default -> QueuedJob.State.OTHER;
          };
      int ranks = Math.max(1, (int) number("NumTasks"));
      int minNodes = minNodes(ranks);
      return new QueuedJob(
          text("JobArrayID"),
          text("UserName"),
          text("Account"),
          text("Partition"),
          state,
          text("Reason"),
          WAITS_FOR_NODES.matcher(text("Reason")).matches() ? instant("EligibleTime") : null,
          instant("StartTime"),
          new QueuedJob.Size(ranks, memory() / ranks, timeLimit()),
          new QueuePlace(
              text("Partition"),
              number("PriorityLong"),
              number("Nice"),
              minNodes,
              Math.max(minNodes, (int) number("MaxNodes")),
              (int) number("NTPerNode"),
              (int) number("MinCpus")),
          text("Comment"),
          obstacle());
    }

    /**
     * NumNodes is only an estimate while a job waits. A limit on each node's tasks implies nodes.
     */
    private int minNodes(int ranks) {
      Matcher nodes = NODES.matcher(text("tres-alloc"));
      int asked = nodes.find() ? Integer.parseInt(nodes.group(1)) : 1;
      int perNode = (int) number("NTPerNode");
      return perNode == 0 ? asked : Math.max(asked, (ranks + perNode - 1) / perNode);
    }

    private @Nullable String obstacle() {
      if (!text("JobArrayID").matches("\\d+")) {
        return "it is part of an array or of a heterogeneous job";
      }
      if (number("BatchFlag") == 0 || number("Requeue") == 0) {
        return "it may not be requeued";
      }
      if (number("cpus-per-task") > 1) {
        return "its tasks have several CPUs each";
      }
      // Slurm would round the number of its tasks up on the way back.
      if (number("NTPerNode") > 0 && number("NumTasks") % number("NTPerNode") != 0) {
        return "its tasks are no multiple of its tasks for each node";
      }
      if (List.of("NO", "USER", "MCS").contains(text("OverSubscribe"))) {
        return "it is exclusive, and would take the whole gateway";
      }
      return Stream.of(
                  "Feature",
                  "ReqNodes",
                  "Reservation",
                  "tres-per-node",
                  "tres-per-job",
                  "tres-per-task")
              .allMatch(field -> text(field).matches("|cpu[:=]1"))
          ? null
          : "it asks for features, nodes, a reservation or generic resources";
    }

    /** A job that names no amount gets whole nodes' memory, which says nothing of its need. */
    private long memory() {
      Matcher total = MEMORY.matcher(text("tres-alloc"));
      return text("MinMemory").matches("0?") || !total.find()
          ? 0
          : (long)
              Math.scalb(
                  Double.parseDouble(total.group(1)), 10 + 10 * "KMGTP".indexOf(total.group(2)));
    }

    private @Nullable Duration timeLimit() {
      Matcher time = TIME.matcher(text("TimeLimit"));
      if (!time.matches()) {
        return null;
      }
      return Duration.ofDays(toLong(time.group(1)))
          .plusHours(toLong(time.group(2)))
          .plusMinutes(toLong(time.group(3)))
          .plusSeconds(toLong(time.group(4)));
    }

    private @Nullable Instant instant(String field) {
      return number(field) > 0 ? Instant.ofEpochSecond(number(field)) : null;
    }

    private long number(String field) {
      return toLong(text(field));
    }

    private static long toLong(@Nullable String text) {
      return text != null && NUMBER.matcher(text).matches() ? Long.parseLong(text) : 0;
    }

    private String text(String field) {
      String value = values.get(FIELDS.indexOf(field)).strip();
      return value.equals("(null)") || value.equals("N/A") ? "" : value;
    }
  }
}
