package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns room for a gang into an attempt: its port, its turns at the store and its departure. */
final class Starts {
  private static final Verdict OPENING =
      new Verdict.Wait(
          WaitReason.DESKTOPS_OPENING, "The job starts as soon as its desktops have been opened.");
  private static final Verdict STORE_BUSY =
      new Verdict.Wait(
          WaitReason.STORE_BUSY,
          "The job has its hosts, and waits for its turn at the checkpoint store.");
  private static final Verdict NO_PORT =
      new Verdict.Wait(
          WaitReason.DEDICATED_BUSY,
          "Every gang port is in use on the host that has room. An administrator can widen the range of ports.");

  private final Ports ports;
  private final Slots slots;
  private final Timing timing;
  private final Instant now;

  Starts(Ports ports, Slots slots, Timing timing, Instant now) {
    this.ports = ports;
    this.slots = slots;
    this.timing = timing;
    this.now = now;
  }

  Verdict on(HostGroup.Fit fit, Candidate job) {
    Source source = fit.group().source();
    if (!fit.seats().map(Seat::host).allMatch(source::ready)) {
      return OPENING;
    }
    Host leader = fit.shares().get(0).seat().host();
    int attempt = job.job().past().attempts() + 1;
    OptionalInt port = ports.take(leader.name(), job.job().id(), attempt);
    if (port.isEmpty()) {
      return NO_PORT;
    }

    Seat first = fit.seats().min(Comparator.comparing(Seat::until)).orElseThrow();
    double cpuFactor =
        fit.seats().mapToDouble(seat -> seat.host().machine().cpuFactor()).min().orElseThrow();
    Optional<Instant> limit =
        job.queue()
            .timeLeft(job.job().past().used(), Usage.cpuRate(job.demand().ranks(), cpuFactor))
            .map(now::plus);
    var bounds =
        new Bounds(
            first.until(),
            first.borrowed() ? Terms.Leave.RESERVATION : Terms.Leave.WINDOW,
            limit,
            slots.length(job));
    Slot slot = null;
    if (job.checkpoints()) {
      Instant stop = bounds.exit(null).map(exit -> exit.departure().stopAt()).orElse(null);
      slot = slots.take(job, stop, first.until()).orElse(null);
      if (slot == null) {
        return STORE_BUSY;
      }
    }

    Optional<Exit> exit = bounds.exit(slot);
    var terms =
        new Terms(
            job.queue().equals(QueueRules.UNLIMITED) ? null : job.queue().name(),
            cpuFactor,
            job.licenses(),
            slot,
            exit.map(Exit::cause).orElse(Terms.Leave.WINDOW),
            job.runTimeLeft().map(now::plus).orElse(null),
            first.borrowed() ? fit.group().reservedFor() : null,
            ports.forMpi());
    return new Verdict.Start(
        attempt,
        job.solver(),
        new Placement(
            fit.shares().stream().map(Starts::member).toList(),
            leader.machine().type(),
            Optional.ofNullable(source.lending()).map(each -> each.pool().name()).orElse(null),
            port.getAsInt(),
            now.plus(timing.startTimeout()),
            exit.map(Exit::departure).orElse(null),
            terms));
  }

  private static GangOrder.Member member(HostGroup.Share share) {
    Host host = share.seat().host();
    return new GangOrder.Member(host.name(), host.machine().address(), share.ranks());
  }

  private record Exit(StopDeadlines departure, Terms.Leave cause) {}

  /**
   * What ends an attempt that doesn't finish first.
   *
   * @param until when its hosts are due back; {@link Instant#MAX} for never
   * @param limit when it reaches a limit of its queue
   */
  private record Bounds(
      Instant until, Terms.Leave cause, Optional<Instant> limit, Duration length) {

    /** Returns the last turn before the hosts are due or the first past the limit, if sooner. */
    Optional<Exit> exit(@Nullable Slot slot) {
      Optional<Exit> due =
          Optional.of(until)
              .filter(Instant.MAX::isAfter)
              .map(goneBy -> goneBy.minus(length))
              .map(last -> slot == null ? last : slot.turnUpTo(last))
              .map(stop -> new Exit(new StopDeadlines(stop, until), cause));
      Optional<Exit> limited =
          limit
              .map(reached -> slot == null ? reached : slot.turnFrom(reached))
              .map(stop -> new Exit(new StopDeadlines(stop, stop.plus(length)), Terms.Leave.LIMIT));
      return Stream.concat(due.stream(), limited.stream())
          .min(Comparator.comparing(exit -> exit.departure().stopAt()));
    }
  }
}
