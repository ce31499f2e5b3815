package io.nightgrid.scheduler.usage;

import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An interval in which an attempt held its hosts. Times are seconds since the epoch. The component
 * names are a stored format.
 *
 * @param savedAt when the attempt last committed a checkpoint, or else when it began
 * @param checkpoints when it committed them, in order; thinned out if they are very many
 * @param end null if the attempt continued after this interval
 */
public record AttemptUsageInterval(
    Gang gang, long from, long to, long savedAt, List<Long> checkpoints, @Nullable End end) {
  public AttemptUsageInterval {
    checkpoints = List.copyOf(checkpoints);
  }

  /** Returns the time charged for this interval, and the work that the attempt's end has lost. */
  public UsageCounters totals() {
    long coreSeconds = (to - from) * gang.cores();
    return end == null
        ? new UsageCounters(coreSeconds, 0, 0, 0)
        : new UsageCounters(
            coreSeconds, lostSeconds() * gang.cores(), 1, end.ownerReturned() ? 1 : 0);
  }

  /** Returns how long before its end the attempt last saved work that the job still needed. */
  public long lostSeconds() {
    return end != null && end.interrupted() ? Math.max(0, to - savedAt) : 0;
  }

  /** An attempt that is seen not to have ended has held its hosts until now. */
  AttemptUsageInterval extendedTo(long now) {
    return end != null
        ? this
        : new AttemptUsageInterval(gang, from, now, savedAt, checkpoints, null);
  }

  /** Returns a newly observed interval without the part before {@code earliest}. */
  AttemptUsageInterval notBefore(long earliest) {
    long begins = Math.max(from, earliest);
    return new AttemptUsageInterval(gang, begins, begins, begins, List.of(), null).updated(this);
  }

  /** Merges a later sample. Checkpoint times come from hosts' clocks, so they are clamped. */
  AttemptUsageInterval updated(AttemptUsageInterval seen) {
    long ends = Math.max(from, seen.to);
    List<Long> marks =
        Stream.concat(checkpoints.stream(), seen.checkpoints.stream().filter(at -> at > savedAt))
            .map(at -> Math.max(from, Math.min(at, ends)))
            .distinct()
            .toList();
    return new AttemptUsageInterval(
        gang, from, ends, Math.max(savedAt, seen.savedAt), marks, seen.end);
  }

  /** Drops every second checkpoint if there are more than {@code max}, but never the last. */
  AttemptUsageInterval thinned(int max) {
    int count = checkpoints.size();
    if (count <= max) {
      return this;
    }
    List<Long> kept =
        IntStream.range(0, count)
            .filter(index -> (count - index) % 2 == 1)
            .mapToObj(checkpoints::get)
            .toList();
    return new AttemptUsageInterval(gang, from, to, savedAt, kept, end);
  }

  AttemptUsageInterval ended(End how) {
    return new AttemptUsageInterval(gang, from, to, savedAt, checkpoints, how);
  }

  AttemptUsageInterval before(long cut) {
    return new AttemptUsageInterval(
        gang, from, cut, savedAt, checkpoints.stream().filter(at -> at < cut).toList(), null);
  }

  AttemptUsageInterval after(long cut) {
    return new AttemptUsageInterval(
        gang, cut, to, savedAt, checkpoints.stream().filter(at -> at >= cut).toList(), end);
  }

  /** What is the same in all intervals of an attempt. The id is unique to the attempt. */
  public record Gang(
      String id, String job, int attempt, UsageKey heading, int cores, List<String> hosts) {
    public Gang {
      hosts = List.copyOf(hosts);
    }
  }

  /** The reason in the job's history, or {@code Deleted}, and the host that caused it if any. */
  public record End(String reason, @Nullable String host) {
    /** The job was deleted while it ran. */
    public static final End DELETED = new End("Deleted", null);

    private static final String OWNER_RETURNED =
        ApiValueFormat.of(TerminationReason.OWNER_RETURNED);
    private static final Set<String> FINAL =
        Set.of("Finished", "EndedEarly", "Failed", "Stopped", "Cancelled", DELETED.reason());

    public boolean ownerReturned() {
      return reason.equals(OWNER_RETURNED);
    }

    /** Returns whether the job goes on from its last checkpoint. */
    boolean interrupted() {
      return !FINAL.contains(reason);
    }
  }
}
