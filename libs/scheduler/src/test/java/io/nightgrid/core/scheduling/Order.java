package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job under test, before it is submitted. */
final class Order {
  private final String name;
  private final Demand demand;
  private String namespace = "crash";
  private @Nullable String solver;
  private @Nullable String queue;
  private @Nullable Duration runTime;
  private Duration every = Duration.ofMinutes(20);
  private Mode mode = Mode.AUTO;
  private boolean top;
  private WaitingJob.@Nullable Sweep sweep;
  private WaitingJob.Past past = WaitingJob.Past.NONE;

  Order(String name, Demand demand) {
    this.name = name;
    this.demand = demand;
  }

  static Order job(String name, int ranks) {
    return new Order(name, new Demand(ranks, 0, 0, Set.of(Host.Role.values()), Needs.NONE));
  }

  /** Returns a job that can't checkpoint. */
  static Order script(String name, int ranks) {
    return job(name, ranks).solver("shell");
  }

  Order solver(String solverName) {
    solver = solverName;
    return this;
  }

  Order team(String namespaceName) {
    namespace = namespaceName;
    return this;
  }

  Order queue(String queueName) {
    queue = queueName;
    return this;
  }

  Order minutes(long minutes) {
    runTime = Duration.ofMinutes(minutes);
    return this;
  }

  Order every(Duration interval) {
    every = interval;
    return this;
  }

  Order after(Usage used, @Nullable Duration checkpointTook) {
    past = new WaitingJob.Past(1, false, null, used, null, checkpointTook, null);
    return this;
  }

  Order mode(Mode checkpointMode) {
    mode = checkpointMode;
    return this;
  }

  Order foundUnableToCheckpoint(String why) {
    past = new WaitingJob.Past(1, false, null, Usage.NONE, null, null, why);
    return this;
  }

  Order top() {
    top = true;
    return this;
  }

  Order sweep(String sweepName, int maxRunning) {
    sweep = new WaitingJob.Sweep(sweepName, maxRunning);
    return this;
  }

  Order refused(WaitReason reason, String message, Instant until) {
    var backOff = new WaitingJob.BackOff(until, reason, message);
    past = new WaitingJob.Past(1, false, backOff, Usage.NONE, null, null, null);
    solver = "lammps";
    return this;
  }

  WaitingJob at(Instant submitted) {
    return new WaitingJob(
        new JobId(namespace, name, "uid-" + name),
        submitted,
        demand,
        solver,
        new WaitingJob.RunAs(4211, 300),
        new WaitingJob.Wish(queue, runTime, null, every, mode, top, sweep),
        past);
  }
}
