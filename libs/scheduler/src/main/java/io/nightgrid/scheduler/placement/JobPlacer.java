package io.nightgrid.scheduler.placement;

import io.nightgrid.scheduler.capacity.BackfillReservation;
import io.nightgrid.scheduler.capacity.CompatibleHostGroup;
import io.nightgrid.scheduler.capacity.FreeCapacity;
import io.nightgrid.scheduler.capacity.HostAllocation;
import io.nightgrid.scheduler.checkpointslots.CheckpointSlotAllocator;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.queue.AdmittedJob;
import io.nightgrid.scheduler.queue.QuotaTracker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decides whether each admitted job starts or waits. Jobs must be passed in queue order. */
public final class JobPlacer {
  private final FreeCapacity freeCapacity;
  private final QuotaTracker quotas;
  private final CheckpointSlotAllocator slots;
  private final PlacementBuilder placementBuilder;
  private final UnschedulableReasonFinder reasonFinder;
  private final Instant now;

  private final Map<JobId, SchedulingDecision> decisions;
  private final List<PlacementResult> results = new ArrayList<>();
  private final Set<String> allocatedHosts = new HashSet<>();
  private final Map<String, Instant> recalls = new HashMap<>();

  public JobPlacer(
      FreeCapacity freeCapacity,
      QuotaTracker quotas,
      CheckpointSlotAllocator slots,
      PlacementBuilder placementBuilder,
      UnschedulableReasonFinder reasonFinder,
      Map<JobId, SchedulingDecision> decisions,
      Instant now) {
    this.decisions = decisions;
    this.freeCapacity = freeCapacity;
    this.quotas = quotas;
    this.slots = slots;
    this.placementBuilder = placementBuilder;
    this.reasonFinder = reasonFinder;
    this.now = now;
  }

  /** Decides about one job, and returns whether it got hosts. */
  public boolean trySchedule(AdmittedJob job) {
    Duration minDuration = slots.minDuration(job);
    Optional<SchedulingDecision.Wait> blocked =
        job.reasonToWaitForClosing(minDuration, now).or(() -> quotas.reasonToWait(job));
    if (blocked.isEmpty()) {
      Optional<CompatibleHostGroup.Fit> fit = freeCapacity.bestFit(job.request(), minDuration);
      if (fit.isEmpty()) {
        reserveOrWait(job, minDuration);
        return false;
      }
      blocked = quotas.claim(job);
      if (blocked.isEmpty()) {
        CompatibleHostGroup.Fit chosen =
            splitAcrossDesktops(job, fit.get(), minDuration).orElse(fit.get());
        var result =
            new PlacementResult(
                job, minDuration, PlacementResult.Kind.PLACED, chosen.hosts().toList(), null);
        decide(result, allocate(job, chosen));
        return true;
      }
    }
    decide(new PlacementResult(job, minDuration, PlacementResult.Kind.HELD), blocked.get());
    return false;
  }

  public List<PlacementResult> results() {
    return results;
  }

  /** Returns the hosts that jobs have been given, whether or not they can start yet. */
  public Set<String> allocatedHosts() {
    return allocatedHosts;
  }

  /** Returns, by the UID of a backfilled job, when its hosts are needed back. */
  public Map<String, Instant> recalls() {
    return recalls;
  }

  /**
   * A gang on one desktop has no peer, and would lose hours at its owner's return while the store
   * is crowded. So a third of a large gang then goes to another desktop.
   */
  private Optional<CompatibleHostGroup.Fit> splitAcrossDesktops(
      AdmittedJob job, CompatibleHostGroup.Fit fit, @Nullable Duration minDuration) {
    JobResourceRequest request = job.request();
    if (fit.assignments().size() > 1
        || fit.group().source().allocator() == null
        || minDuration == null
        || !slots.needsPeers(job)
        || request.ranksPerHost() > 0
        || 2 * request.ranks() <= fit.assignments().get(0).capacity().allocatable().cores()) {
      return Optional.empty();
    }
    int moved = request.ranks() / request.ranksPerTask() / 3 * request.ranksPerTask();
    return fit.group().fit(request, now.plus(minDuration), request.ranks() - moved);
  }

  /**
   * The hosts are allocated even if the job can't start this instant. Otherwise the order in which
   * checkpoint slots begin would let small jobs pass large ones.
   */
  private SchedulingDecision allocate(AdmittedJob job, CompatibleHostGroup.Fit fit) {
    SchedulingDecision decision = placementBuilder.build(fit, job);
    String uid = job.job().id().uid();
    IntFunction<HostAllocation> allocation =
        ranks ->
            decision instanceof SchedulingDecision.Start start
                ? HostAllocation.of(uid, job.request(), ranks, start.placement(), now)
                : HostAllocation.untilStart(uid, job.request(), ranks);
    fit.group().allocate(fit, allocation);
    fit.hosts().forEach(capacity -> allocatedHosts.add(capacity.host().name()));
    return decision;
  }

  private void decide(PlacementResult result, SchedulingDecision decision) {
    results.add(result);
    decisions.put(result.id(), decision);
  }

  private void reserveOrWait(AdmittedJob job, @Nullable Duration minDuration) {
    SchedulingDecision.Wait wait = reasonFinder.of(job, minDuration);
    // Hosts are reserved only together with the license seats and queue quota for the job.
    Optional<BackfillReservation> found =
        wait.reason().needsIntervention() || !quotas.mayClaim(job)
            ? Optional.empty()
            : freeCapacity.soonestReservation(job, minDuration);
    if (found.isEmpty() || quotas.claim(job).isPresent()) {
      decide(new PlacementResult(job, minDuration, PlacementResult.Kind.NO_CAPACITY), wait);
      return;
    }
    BackfillReservation reservation = found.get();
    String uid = job.job().id().uid();
    Instant from = reservation.hasStartTime() ? reservation.at() : null;
    reservation.group().reserve(uid, reservation.hosts(), from == null ? now : from);
    if (from != null) {
      Instant needed = from.isAfter(now) ? from : RunningJobEvaluator.PAST;
      reservation.borrowers(uid).forEach(borrower -> recalls.put(borrower, needed));
    }
    decide(
        new PlacementResult(
            job, minDuration, PlacementResult.Kind.NO_CAPACITY, reservation.hosts(), from),
        new SchedulingDecision.Wait(
            wait.reason(), wait.message() + " Hosts are reserved for it as they come free."));
  }
}
