package io.nightgrid.scheduler.placement;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.capacity.CompatibleHostGroup;
import io.nightgrid.scheduler.capacity.HostCapacity;
import io.nightgrid.scheduler.capacity.HostSource;
import io.nightgrid.scheduler.checkpointslots.CheckpointSlotAllocator;
import io.nightgrid.scheduler.checkpointslots.GangBounds;
import io.nightgrid.scheduler.checkpointslots.StoreBooking;
import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.AttemptConstraints.DepartureCause;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Completes a gang's hosts into a placement, with a port, checkpoint slots and a departure. */
public record PlacementBuilder(
    GangPortAllocator ports, CheckpointSlotAllocator slots, SchedulerTimings timing, Instant now) {
  private static final SchedulingDecision OPENING =
      new SchedulingDecision.Wait(
          WaitReason.DESKTOPS_OPENING, "The job starts as soon as its desktops have been opened.");
  private static final SchedulingDecision STORE_BUSY =
      new SchedulingDecision.Wait(
          WaitReason.STORE_BUSY,
          "The job has its hosts, and waits for its turn at the checkpoint store.");

  SchedulingDecision build(CompatibleHostGroup.Fit fit, AdmittedJob job) {
    HostSource source = fit.group().source();
    if (!fit.hosts().map(HostCapacity::host).allMatch(source::ready)) {
      return OPENING;
    }
    List<CompatibleHostGroup.RankAssignment> gang = leaderFirst(fit, job);
    SchedulableHost leader = gang.get(0).capacity().host();
    int attempt = job.job().history().attempts() + 1;
    OptionalInt port = ports.allocate(leader.name(), job.job().id(), attempt);
    List<GangOrder.Member> members = gang.stream().map(PlacementBuilder::member).toList();
    boolean sharesDesktop =
        source.allocator() != null
            && gang.stream()
                .anyMatch(each -> each.capacity().leavesRoom(job.request(), each.ranks()));
    Optional<GangOrder.PortRange> mpiPorts =
        sharesDesktop ? ports.forMpiOnSharedDesktops(members) : Optional.of(ports.forMpi());
    if (port.isEmpty() || mpiPorts.isEmpty()) {
      return noPort(source);
    }

    HostCapacity firstDue =
        fit.hosts().min(Comparator.comparing(HostCapacity::availableUntil)).orElseThrow();
    double cpuFactor =
        Collections.min(fit.hosts().map(each -> each.host().machine().cpuFactor()).toList());
    GangBounds bounds = bounds(fit, firstDue, job, cpuFactor);
    CheckpointSlotSchedule slot = null;
    Instant stop = bounds.uncrowdedStop(slots.length(job));
    if (job.checkpoints()) {
      Optional<StoreBooking> booking = slots.allocate(job, bounds);
      if (booking.isEmpty()) {
        return STORE_BUSY;
      }
      slot = booking.get().slot();
      stop = booking.get().stopAt();
    }
    Optional<Exit> exit = Optional.ofNullable(stop).map(at -> exit(bounds, at, slots.length(job)));
    var terms =
        new AttemptConstraints(
            job.queueName(),
            cpuFactor,
            job.licenses(),
            slot,
            exit.map(Exit::cause).orElse(DepartureCause.WINDOW),
            job.runTimeLeft().map(now::plus).orElse(null),
            firstDue.borrowed() ? fit.group().reservedFor() : null,
            mpiPorts.get());
    var placement =
        new GangPlacement(
            members,
            leader.machine().type(),
            source.allocator() == null ? null : source.allocator().pool().name(),
            port.getAsInt(),
            now.plus(timing.startTimeout()),
            exit.map(Exit::departure).orElse(null),
            terms);
    return new SchedulingDecision.Start(attempt, job.solver(), placement);
  }

  private static SchedulingDecision noPort(HostSource source) {
    return new SchedulingDecision.Wait(
        source.allocator() == null ? WaitReason.DEDICATED_BUSY : WaitReason.NOT_ENOUGH_IDLE_HOSTS,
        "Every gang port is in use on the host that has room. An administrator can widen the range of ports.");
  }

  /**
   * A leader that lacks something doesn't ask its followers. If its host must be used again,
   * another leads, so that a second host is checked.
   */
  private static List<CompatibleHostGroup.RankAssignment> leaderFirst(
      CompatibleHostGroup.Fit fit, AdmittedJob job) {
    var gang = new ArrayList<>(fit.assignments());
    for (int index = 0; index < gang.size(); index++) {
      if (!job.job().history().faultyHosts().contains(gang.get(index).capacity().host().name())) {
        Collections.swap(gang, 0, index);
        break;
      }
    }
    return gang;
  }

  private GangBounds bounds(
      CompatibleHostGroup.Fit fit, HostCapacity firstDue, AdmittedJob job, double cpuFactor) {
    double cpuRate = JobTimeUsed.cpuRate(job.request().ranks(), cpuFactor);
    return new GangBounds(
        fit.assignments().size(),
        fit.group().source().allocator() != null,
        firstDue.availableUntil(),
        firstDue.borrowed(),
        job.queue().timeLeft(job.job().history().used(), cpuRate).map(now::plus).orElse(null));
  }

  private static Exit exit(GangBounds bounds, Instant stop, Duration length) {
    if (bounds.limit() != null && !stop.isBefore(bounds.limit())) {
      return new Exit(new StopDeadlines(stop, stop.plus(length)), DepartureCause.LIMIT);
    }
    DepartureCause cause = bounds.borrowed() ? DepartureCause.RESERVATION : DepartureCause.WINDOW;
    return new Exit(new StopDeadlines(stop, bounds.goneBy()), cause);
  }

  private static GangOrder.Member member(CompatibleHostGroup.RankAssignment assignment) {
    SchedulableHost host = assignment.capacity().host();
    return new GangOrder.Member(host.name(), host.machine().address(), assignment.ranks());
  }

  private record Exit(StopDeadlines departure, DepartureCause cause) {}
}
