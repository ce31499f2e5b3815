package io.nightgrid.scheduler.usage;

import io.nightgrid.scheduler.model.site.RecentUsage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds one sample of the cluster to the open usage ledger.
 *
 * <p>Samples may repeat an attempt, and may be applied to any earlier version of the ledger: each
 * second of each attempt is counted once. A failed save therefore loses only what has been deleted
 * from the cluster since.
 */
public final class UsageAccumulator {
  /** How late a sample may show an attempt's end, because of slow caches or clock skew. */
  public static final Duration MAX_LATENESS = Duration.ofMinutes(10);

  /** A deleted job leaves the cache a moment before its last state is delivered. */
  private static final long MISSING_SECONDS = 60;

  private static final int MAX_OPEN_CHECKPOINTS = 30_000;
  private static final int MAX_CHECKPOINTS_PER_RUN = 300;

  /** While sheets can't be stored, the ledger must stay small enough to be stored later. */
  private static final int MAX_UNSTORED_TIMELINES = 4;

  private final UnsealedUsageLedger ledger;
  private final ZoneId zone;
  private final long now;
  private final UsageSheetBuilder drafts;
  private final Map<String, AttemptUsageInterval> open = new LinkedHashMap<>();
  private final Map<String, Long> closed;
  private final List<Increment> increments = new ArrayList<>();
  private boolean significant;

  private UsageAccumulator(UnsealedUsageLedger ledger, Sample sample) {
    this.ledger = ledger;
    zone = sample.zone();
    now = Math.max(ledger.through(), sample.at().getEpochSecond());
    drafts = new UsageSheetBuilder(zone, ledger.drafts());
    ledger.open().forEach(run -> open.put(run.gang().id(), run));
    closed = new HashMap<>(ledger.closed());
  }

  /** Past use loses half its weight in the fair share with each {@code halfLife}. */
  public static Result next(UnsealedUsageLedger ledger, Sample sample, Duration halfLife) {
    return new UsageAccumulator(ledger, sample).accumulate(sample, halfLife);
  }

  private Result accumulate(Sample sample, Duration halfLife) {
    sample.runs().forEach(run -> observe(run.extendedTo(now)));
    for (AttemptUsageInterval run : List.copyOf(open.values())) {
      if (now - run.to() > MISSING_SECONDS) {
        record(run, run.ended(AttemptUsageInterval.End.DELETED));
      }
    }
    // The desktops' states during a long gap between samples are unknown.
    if (now - ledger.through() <= MAX_LATENESS.toSeconds()) {
      if (!sample.desktops().isEmpty()) {
        drafts.add(sample.desktops(), ledger.through(), now);
      }
      drafts.addObserved(sample.observed(), ledger.through(), now);
    }
    long horizon = Math.max(ledger.horizon(), now - MAX_LATENESS.toSeconds());
    closed.values().removeIf(at -> at < horizon);
    UnsealedUsageLedger next = closeDaysBefore(horizon, recentUsage(halfLife));
    return new Result(next, increments, significant || !next.sealed().isEmpty());
  }

  private void observe(AttemptUsageInterval seen) {
    AttemptUsageInterval known = open.get(seen.gang().id());
    if (known != null) {
      record(known, known.updated(seen));
    } else if (!closed.containsKey(seen.gang().id()) && seen.to() >= ledger.horizon()) {
      record(null, seen.notBefore(ledger.horizon()));
    }
  }

  private void record(@Nullable AttemptUsageInterval known, AttemptUsageInterval run) {
    String id = run.gang().id();
    long posted = known == null ? 0 : known.totals().coreSeconds();
    long added = Math.max(0, run.totals().coreSeconds() - posted);
    increments.add(
        new Increment(run.gang().heading(), added, run.totals().lostCoreSeconds(), run.end()));
    significant |= known == null || run.end() != null || run.savedAt() != known.savedAt();
    if (run.end() == null) {
      open.put(id, run);
    } else {
      open.remove(id);
      closed.put(id, Math.max(now, run.to()));
      drafts.add(run);
    }
  }

  /** The time that is new in this sample is taken to lie midway since the last. */
  private RecentUsage recentUsage(Duration halfLife) {
    var added = new HashMap<String, Map<Long, Double>>();
    for (Increment each : increments) {
      added
          .computeIfAbsent(each.key().team(), any -> new HashMap<>())
          .merge(each.key().user(), (double) each.coreSeconds(), Double::sum);
    }
    Duration elapsed = Duration.ofSeconds(now - ledger.through());
    return ledger
        .recent()
        .decayed(elapsed, halfLife)
        .plus(new RecentUsage(added).decayed(elapsed.dividedBy(2), halfLife));
  }

  /** No attempt can turn out to have ended before the horizon, so the days before it are final. */
  private UnsealedUsageLedger closeDaysBefore(long horizon, RecentUsage recent) {
    LocalDate today = drafts.dayOf(horizon);
    long midnight = today.atStartOfDay(zone).toEpochSecond();
    int max = Math.min(MAX_CHECKPOINTS_PER_RUN, 1 + MAX_OPEN_CHECKPOINTS / (1 + open.size()));
    var running = new ArrayList<AttemptUsageInterval>();
    for (AttemptUsageInterval run : open.values()) {
      boolean overnight = run.from() < midnight;
      if (overnight) {
        drafts.add(run.before(midnight));
      }
      running.add((overnight ? run.after(midnight) : run).thinned(max));
    }

    var done = new ArrayList<>(drafts.full());
    var current = new ArrayList<DailyUsageSheet>();
    drafts.all().forEach(sheet -> (sheet.day().isBefore(today) ? done : current).add(sheet));
    var sealed = new ArrayList<>(ledger.sealed());
    long serial = ledger.nextSerial();
    for (DailyUsageSheet sheet : done) {
      if (sheet.kind() == DailyUsageSheet.Kind.TOTALS
          || timelines(sealed) < MAX_UNSTORED_TIMELINES) {
        sealed.add(sheet.sealedAs(serial++));
      }
    }
    return new UnsealedUsageLedger(
        UnsealedUsageLedger.VERSION,
        zone,
        now,
        horizon,
        serial,
        running,
        closed,
        current,
        sealed,
        recent);
  }

  private static long timelines(List<DailyUsageSheet> sheets) {
    return sheets.stream().filter(sheet -> sheet.kind() == DailyUsageSheet.Kind.TIMELINE).count();
  }

  /**
   * What the cluster shows at one moment.
   *
   * @param runs every attempt that holds hosts or has ended since the ledger's horizon, from its
   *     beginning; an attempt's end may follow an older entry for the same attempt
   * @param desktops for each pool that is lending, how many desktops are in each state
   * @param observed for each pool that observes in its window, what one second of it shows
   */
  public record Sample(
      Instant at,
      ZoneId zone,
      List<AttemptUsageInterval> runs,
      Map<String, Map<String, Long>> desktops,
      Map<String, PoolObservation> observed) {}

  /** The outcome of a sample, which is significant if more has changed than the time. */
  public record Result(
      UnsealedUsageLedger ledger, List<Increment> increments, boolean significant) {}

  /** What one attempt has used since the previous sample. Only its last increment has an end. */
  public record Increment(
      UsageKey key,
      long coreSeconds,
      long lostCoreSeconds,
      AttemptUsageInterval.@Nullable End end) {}
}
