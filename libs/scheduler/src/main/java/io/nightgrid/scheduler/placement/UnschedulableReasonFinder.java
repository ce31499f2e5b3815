package io.nightgrid.scheduler.placement;

import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.capacity.CompatibleHostGroup;
import io.nightgrid.scheduler.capacity.HostSource;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.job.AvoidedHosts;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.job.SchedulingDecision.Wait;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains why a job doesn't fit. The explanation considers where the job would fit if every host
 * were idle, so it stays the same while other jobs and owners come and go.
 */
public final class UnschedulableReasonFinder {
  private final List<CompatibleHostGroup> whenIdle = new ArrayList<>();
  private final Map<JobResourceRequest, FeasibleHosts> feasibleWithFaultyHosts = new HashMap<>();

  /** Admitted jobs with equal requests share one instance, which is quicker to look up. */
  private final IdentityHashMap<JobResourceRequest, FeasibleHosts> feasibleByInstance =
      new IdentityHashMap<>();

  private final Instant now;

  public UnschedulableReasonFinder(
      List<SchedulableHost> dedicated, List<PoolAllocator> allocators, Instant now) {
    this.now = now;
    whenIdle.addAll(CompatibleHostGroup.whenIdle(HostSource.dedicated(), dedicated));
    for (PoolAllocator allocator : allocators) {
      HostSource source = HostSource.of(allocator, allocator.pool().size());
      whenIdle.addAll(CompatibleHostGroup.whenIdle(source, allocator.members()));
    }
  }

  /** Explains the wait of a job that needs hosts for that long, or for a time that isn't known. */
  Wait of(AdmittedJob job, @Nullable Duration minDuration) {
    FeasibleHosts feasible = feasibleByInstance.computeIfAbsent(job.request(), FeasibleHosts::new);
    AvoidedHosts avoided = job.request().requirements().avoided();
    if (!avoided.isEmpty() && !feasible.canRun(minDuration)) {
      JobResourceRequest withFaultyHosts = job.request().avoiding(AvoidedHosts.NONE);
      feasible = feasibleWithFaultyHosts.computeIfAbsent(withFaultyHosts, FeasibleHosts::new);
      if (feasible.canRun(minDuration)) {
        return new Wait(
            WaitReason.HOSTS_FAULTY,
            "The hosts that could run the job lack "
                + avoided.lacking()
                + ". They are tried again from time to time. Check that it exists, or ask an administrator to run: kubectl nightgrid doctor");
      }
    }
    Wait wait = feasible.waits.computeIfAbsent(feasible.reason(minDuration), feasible::explain);
    if (job.checkpoints() || feasible.pools.isEmpty()) {
      return wait;
    }
    String limit = " It can't checkpoint, so it runs on dedicated hosts or within one window. ";
    return new Wait(wait.reason(), wait.message() + limit + job.whyNoCheckpoint());
  }

  /** The pools and dedicated hosts that could meet one request if they were idle. */
  private final class FeasibleHosts {
    private final JobResourceRequest request;
    private final Map<WaitReason, Wait> waits = new EnumMap<>(WaitReason.class);
    private final List<PoolAllocator> pools;
    private final boolean dedicated;
    private final Optional<Instant> closes;
    private final Optional<Duration> longestSpan;

    FeasibleHosts(JobResourceRequest request) {
      this.request = request;
      List<HostSource> sources =
          whenIdle.stream()
              .filter(group -> group.fit(request, now).isPresent())
              .map(CompatibleHostGroup::source)
              .distinct()
              .toList();
      pools = sources.stream().map(HostSource::allocator).filter(Objects::nonNull).toList();
      dedicated = sources.size() > pools.size();
      closes =
          pools.stream()
              .flatMap(pool -> pool.spanAt(now).stream())
              .map(WindowSpan::closes)
              .max(Comparator.naturalOrder());
      longestSpan =
          pools.stream()
              .flatMap(pool -> Stream.ofNullable(pool.calendar()))
              .flatMap(calendar -> calendar.spans().stream())
              .map(span -> Duration.between(span.opens(), span.closes()))
              .max(Comparator.naturalOrder());
    }

    boolean canRun(@Nullable Duration minDuration) {
      return dedicated || !reason(minDuration).needsIntervention();
    }

    /** Returns what keeps the job from desktops. */
    WaitReason reason(@Nullable Duration minDuration) {
      if (pools.isEmpty()) {
        return WaitReason.NO_SUITABLE_HOSTS;
      }
      if (minDuration == null) {
        return WaitReason.RUN_TIME_MISSING;
      }
      if (longestSpan.isPresent() && longestSpan.get().compareTo(minDuration) < 0) {
        return WaitReason.WINDOW_TOO_SHORT;
      }
      if (closes.isPresent()) {
        return closes.get().isBefore(now.plus(minDuration))
            ? WaitReason.WINDOW_CLOSING
            : WaitReason.NOT_ENOUGH_IDLE_HOSTS;
      }
      return pools.stream().allMatch(each -> each.pool().paused())
          ? WaitReason.POOL_PAUSED
          : WaitReason.WINDOW_CLOSED;
    }

    Wait explain(WaitReason reason) {
      String requirements = "The job needs " + ResourceRequestFormatter.of(request) + ". ";
      if (!reason.needsIntervention()) {
        String hosts = dedicated ? "The dedicated hosts are busy" : "It can use only desktops";
        return new Wait(reason, requirements + hosts + ", and " + temporaryCause(reason));
      }
      if (!dedicated) {
        return new Wait(reason, requirements + permanentCause(reason));
      }
      return new Wait(
          WaitReason.DEDICATED_BUSY,
          requirements
              + "It can use only dedicated hosts, and they are busy, reserved or out of service."
              + (pools.isEmpty() ? "" : " " + permanentCause(reason)));
    }

    private String temporaryCause(WaitReason reason) {
      return switch (reason) {
        case NOT_ENOUGH_IDLE_HOSTS -> "the largest group of idle desktops is too small.";
        case WINDOW_CLOSING -> "the desktops' window closes too soon for a useful run.";
        case POOL_PAUSED ->
            "pool " + pools.get(0).pool().name() + " " + pools.get(0).pool().whyPaused();
        default ->
            pools.stream()
                .filter(each -> !each.pool().paused())
                .flatMap(pool -> Stream.ofNullable(pool.calendar()))
                .flatMap(calendar -> calendar.nextOpening(now).stream())
                .min(Comparator.naturalOrder())
                .map(opens -> "the desktops' window is closed until " + opens + ".")
                .orElse("the desktops' window is closed, with no opening in the next two weeks.");
      };
    }

    private String permanentCause(WaitReason reason) {
      return switch (reason) {
        case RUN_TIME_MISSING -> "To use desktops it must say how long it runs. Set spec.runTime.";
        case WINDOW_TOO_SHORT ->
            "No opening of the desktops' window in the next two weeks is long enough for it. Lower spec.runTime, or ask an administrator for longer hours.";
        default ->
            "No group of hosts that it may use is large enough, even when idle. Ask for less, or ask an administrator for more hosts."
                + (whenIdle.stream().anyMatch(group -> group.hosts().get(0).host().singleHostOnly())
                    ? " Some desktops can't be reached from other hosts, and take only jobs of one host."
                    : "")
                + (request.ranks() > CompatibleHostGroup.MAX_HOSTS_PER_GANG
                    ? " A job has %d hosts at most."
                        .formatted(CompatibleHostGroup.MAX_HOSTS_PER_GANG)
                    : "");
      };
    }
  }
}
