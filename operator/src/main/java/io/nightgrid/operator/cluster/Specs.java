package io.nightgrid.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.api.v1alpha1.CustomDialect;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.JobQueue;
import io.nightgrid.api.v1alpha1.JobQueueSpec;
import io.nightgrid.api.v1alpha1.Requirements;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.api.v1alpha1.Sweep;
import io.nightgrid.core.lifecycle.Requests;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the specs of jobs, Solvers and queues, which the schema has checked in full. */
public final class Specs {
  private Specs() {}

  public static JobId id(DynaJob job) {
    ObjectMeta metadata = job.getMetadata();
    return new JobId(metadata.getNamespace(), metadata.getName(), metadata.getUid());
  }

  public static Demand demand(DynaJobSpec spec) {
    Set<Host.Role> roles =
        switch (spec.placement().hosts()) {
          case ANY -> Set.of(Host.Role.DEDICATED, Host.Role.DESKTOP);
          case DEDICATED -> Set.of(Host.Role.DEDICATED);
          case DESKTOPS -> Set.of(Host.Role.DESKTOP);
        };
    Requirements requires = spec.requires();
    int perHost = Math.min(spec.ranks(), requireNonNullElse(spec.placement().ranksPerHost(), 0));
    if (requires == null) {
      return new Demand(spec.ranks(), 0, 0, roles, Needs.NONE, perHost);
    }
    var needs =
        new Needs(
            bytes(requires.swap()),
            requires.os(),
            Set.copyOf(requireNonNullElse(requires.software(), List.of())),
            requireNonNullElse(requires.minCpuFactor(), 0.0),
            requireNonNullElse(requires.nodeSelector(), Map.of()),
            null);
    return new Demand(
        spec.ranks(),
        bytes(requires.memoryPerRank()),
        bytes(requires.scratch()),
        roles,
        needs,
        perHost);
  }

  public static Requests requests(DynaJobSpec spec) {
    return new Requests(spec.suspend(), spec.stop(), spec.cancel(), spec.retry());
  }

  static WaitingJob.Wish wish(DynaJobSpec spec) {
    Sweep sweep = spec.sweep();
    return new WaitingJob.Wish(
        spec.queueName(),
        ifSet(spec.runTime()),
        ifSet(spec.cpuTime()),
        duration(spec.checkpoint().every()),
        checkpointing(spec).mode(),
        spec.top(),
        sweep == null ? null : new WaitingJob.Sweep(sweep.name(), sweep.maxRunning()));
  }

  public static SolverRules rules(Solver solver) {
    SolverSpec spec = solver.getSpec();
    SolverSpec.Licenses licenses = spec.licenses();
    return new SolverRules(
        capabilities(spec),
        spec.pinMachineType(),
        licenses == null ? null : new Licenses(licenses.pool(), licenses.perRank()),
        SolverProblems.of(spec).orElse(null));
  }

  public static SolverCapabilities capabilities(SolverSpec spec) {
    CustomDialect custom = spec.custom();
    return SolverCapabilities.of(spec.dialect(), custom != null && custom.checkpoint() != null);
  }

  /** A job that was stored under the previous schema has neither field. */
  public static JobOrder.Checkpointing checkpointing(DynaJobSpec spec) {
    DynaJobSpec.Checkpointing checkpoint = spec.checkpoint();
    return checkpoint.mode() == null
        ? JobOrder.Checkpointing.AUTO
        : new JobOrder.Checkpointing(
            JobOrder.Checkpointing.Mode.valueOf(checkpoint.mode().name()), checkpoint.signal());
  }

  static QueueRules rules(JobQueue queue) {
    JobQueueSpec spec = queue.getSpec();
    return new QueueRules(
        queue.getMetadata().getName(),
        spec.priority(),
        ifSet(spec.maxCpuTime()),
        ifSet(spec.maxRunTime()),
        spec.maxRunningJobs(),
        spec.closesAt() == null ? null : OffsetDateTime.parse(spec.closesAt()).toInstant());
  }

  /** Reads a duration such as 1h30m. */
  public static Duration duration(String text) {
    return Duration.parse("PT" + text);
  }

  private static @Nullable Duration ifSet(@Nullable String text) {
    return text == null ? null : duration(text);
  }

  private static long bytes(@Nullable String text) {
    return text == null ? 0 : Quantities.whole(new Quantity(text));
  }
}
