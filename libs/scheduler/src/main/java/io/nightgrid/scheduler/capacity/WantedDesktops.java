package io.nightgrid.scheduler.capacity;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.queue.AdmittedJob;
import io.nightgrid.scheduler.queue.QuotaTracker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the desktops that are to be awake for the window in progress or the next: those that have
 * a job, and as many more as the waiting jobs could use. The others may sleep.
 *
 * <p>Each change is a write to a Node, so desktops that are wanted already are chosen first. A
 * desktop that doesn't answer hears of no change, and keeps what it was told.
 */
public final class WantedDesktops {
  /** A desktop that still sleeps this long after the opening has missed its alarm. */
  private static final Duration TIME_TO_WAKE = Duration.ofMinutes(10);

  /** These last for longer than a night, or rule out waking. */
  private static final Set<String> LASTING_UNFIT_REASONS =
      Set.of(
          AvailabilityReason.PAUSED.reason(),
          AvailabilityReason.ON_BATTERY.reason(),
          AvailabilityReason.OBSERVE_ONLY.reason(),
          SchedulableHost.AGENT_OUTDATED,
          "NoAgent",
          "Tainted");

  private final Map<String, Instant> wanted = new HashMap<>();
  private final List<Group> groups = new ArrayList<>();
  private final Set<String> lost;
  private final QuotaTracker quotas;
  private final Instant now;

  /** Begins with the desktops that have a job or have just been given one. */
  public WantedDesktops(
      ClusterSnapshot snapshot,
      List<PoolAllocator> allocators,
      Predicate<SchedulableHost> inUse,
      SchedulerTimings timing,
      Instant now) {
    this.lost = snapshot.lostHosts();
    this.quotas = new QuotaTracker(snapshot);
    this.now = now;
    for (PoolAllocator pool : allocators) {
      for (SchedulableHost host : pool.members()) {
        if (silent(host) && host.wantedUntil() != null) {
          wanted.put(host.name(), host.wantedUntil());
        }
      }
      spanToPlan(pool, timing).ifPresent(span -> addPool(pool, span, inUse));
    }
  }

  /** Counts a job that has just been given hosts toward the limits of its queue and sweep. */
  public void placed(AdmittedJob job) {
    quotas.claim(job);
  }

  /** Wants desktops for a waiting job that needs them that long, if enough are left. */
  public void waiting(AdmittedJob job, @Nullable Duration minDuration, Instant notBefore) {
    if (minDuration == null || !job.request().roles().contains(SchedulableHost.Role.DESKTOP)) {
      return;
    }
    for (Group group : groups) {
      List<SchedulableHost> gang = group.find(job.request(), minDuration, notBefore);
      if (!gang.isEmpty()) {
        if (quotas.reasonToWait(job).isEmpty() && quotas.claim(job).isEmpty()) {
          group.take(gang);
        }
        return;
      }
    }
  }

  /** Returns until when each desktop is wanted. */
  public Map<String, Instant> result() {
    return wanted;
  }

  /**
   * Looks to the next span once it is too late to start in this one. A desktop that has been kept
   * awake sleeps at the close, so it must know by then.
   */
  private Optional<WindowSpan> spanToPlan(PoolAllocator pool, SchedulerTimings timing) {
    WindowCalendar calendar = pool.calendar();
    if (calendar == null || pool.pool().paused()) {
      return Optional.empty();
    }
    Instant usefulEnd = now.plus(timing.shortestRun()).plus(timing.slotLength());
    return calendar.spans().stream()
        .filter(span -> span.closes().isAfter(usefulEnd))
        .findFirst()
        .or(() -> calendar.spanAt(now));
  }

  private void addPool(PoolAllocator pool, WindowSpan span, Predicate<SchedulableHost> inUse) {
    var free = new ArrayList<SchedulableHost>();
    int used = 0;
    for (SchedulableHost host : pool.members()) {
      if (inUse.test(host) && !silent(host)) {
        wanted.put(host.name(), span.closes());
        used++;
      } else if (expectedToBeLendable(host, span)) {
        free.add(host);
      }
    }
    // By day nearly every desktop is in use, which says nothing about the night.
    boolean open = span.contains(now);
    free.sort(
        Comparator.comparing((SchedulableHost host) -> open && host.unfitReason() != null)
            .thenComparing(host -> !alreadyWanted(host))
            .thenComparing(host -> !silent(host)));
    var source = HostSource.of(pool, Math.max(0, pool.pool().size() - used));
    var byType = new LinkedHashMap<String, Group>();
    for (SchedulableHost host : free) {
      byType.computeIfAbsent(host.machine().type(), any -> new Group(source, span)).left.add(host);
    }
    groups.addAll(byType.values());
  }

  private boolean expectedToBeLendable(SchedulableHost host, WindowSpan span) {
    if (host.held() || (PoolAllocator.cordoned(host) && span.contains(now))) {
      return false;
    }
    if (silent(host)) {
      Instant until = host.wantedUntil();
      return host.asleep()
          && until != null
          && until.isAfter(span.opens())
          && now.isBefore(span.opens().plus(TIME_TO_WAKE));
    }
    return host.unfitReason() == null || !LASTING_UNFIT_REASONS.contains(host.unfitReason());
  }

  private boolean alreadyWanted(SchedulableHost host) {
    return host.wantedUntil() != null && host.wantedUntil().isAfter(now);
  }

  private boolean silent(SchedulableHost host) {
    return host.asleep() || lost.contains(host.name()) || "NotReady".equals(host.unfitReason());
  }

  /** The desktops of one pool and machine type that aren't wanted yet, best first. */
  private final class Group {
    private final HostSource source;
    private final WindowSpan span;
    private final List<SchedulableHost> left = new ArrayList<>();

    /** The earliest end for which each request has failed. A later one would fail too. */
    private final IdentityHashMap<JobResourceRequest, Instant> failed = new IdentityHashMap<>();

    Group(HostSource source, WindowSpan span) {
      this.source = source;
      this.span = span;
    }

    List<SchedulableHost> find(JobResourceRequest request, Duration time, Instant notBefore) {
      int most = Math.min(source.hostsLeft(), CompatibleHostGroup.MAX_HOSTS_PER_GANG);
      if (left.isEmpty() || most == 0) {
        return List.of();
      }
      Instant end = Comparables.max(Comparables.max(now, span.opens()), notBefore).plus(time);
      if (end.isAfter(span.closes()) || !end.isBefore(failed.getOrDefault(request, Instant.MAX))) {
        return List.of();
      }
      var gang = new ArrayList<SchedulableHost>();
      int missing = request.ranks();
      for (int index = 0; index < left.size() && missing > 0 && gang.size() < most; index++) {
        SchedulableHost host = left.get(index);
        int ranks =
            host.usableRanks(request.ranksThatFit(host.machine().allocatable()), request.ranks());
        if (ranks > 0
            && request.requirements().metBy(host)
            && !host.closingTime(span.closes()).isBefore(end)) {
          gang.add(host);
          missing -= ranks;
        }
      }
      if (missing > 0) {
        failed.put(request, end);
        return List.of();
      }
      return gang;
    }

    void take(List<SchedulableHost> gang) {
      gang.forEach(host -> wanted.putIfAbsent(host.name(), span.closes()));
      gang.forEach(left::remove);
      source.use(gang.size());
    }
  }
}
