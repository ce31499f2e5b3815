package io.nightgrid.protocol.explain;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a job waits. One that isn't in the queue gets only its phase, reason and message.
 *
 * @param at when the figures were true
 * @param place null while something other than its place in the queue holds the job back, such as a
 *     grant
 * @param ranks the ranks that it needs
 * @param requirements in order; each counts only hosts that passed those before it. The list ends
 *     with the one that blocks, if hosts are what the job lacks.
 * @param earliestStart null if it can't be told
 * @param forecast a sentence on what {@code earliestStart} rests on, or why there is none; empty if
 *     the job isn't waiting
 */
public record JobExplanation(
    int version,
    Instant at,
    String phase,
    String reason,
    String message,
    @Nullable QueuePosition place,
    int ranks,
    List<Requirement> requirements,
    @Nullable Instant earliestStart,
    String forecast) {
  public static final int VERSION = 1;

  public static JobExplanation parse(String text) throws WireFormatException {
    return VersionedJson.read(text, JobExplanation.class, VERSION);
  }

  /**
   * A place in the order in which jobs are offered hosts, over all queues and namespaces.
   *
   * @param number counted from 1
   * @param queue the job's JobQueue; null at a site that has none
   */
  public record QueuePosition(int number, int of, @Nullable String queue) {}

  /**
   * One test of the hosts.
   *
   * @param text what the hosts are, such as "with software abaqus"
   * @param ranks the most ranks that those of one machine type and pool could take
   * @param blocks whether that is fewer than the job needs
   */
  public record Requirement(String text, int hosts, int ranks, boolean blocks) {}
}
