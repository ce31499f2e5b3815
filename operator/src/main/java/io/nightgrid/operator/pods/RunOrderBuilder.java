package io.nightgrid.operator.pods;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Namespace;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.EnvVar;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.api.v1alpha1.SecretEnvVar;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.common.DurationParser;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.signing.GangCredential;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.site.RunAsGrant;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the run orders of one attempt. The same arguments always give the same orders. */
final class RunOrderBuilder {
  /** Copies the parts of a spec that an order holds field for field. */
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  private final JobId id;
  private final ActiveAttempt attempt;
  private final JobOrder job;
  private final SolverOrder solver;
  private final GangOrder gang;
  private final CheckpointOrder checkpoint;

  RunOrderBuilder(
      DynaJob resource,
      Solver solver,
      ActiveAttempt attempt,
      Namespace namespace,
      SchedulerTimings timing,
      GangCredential credential) {
    DynaJobSpec spec = resource.getSpec();
    GangPlacement placement = attempt.placement();
    this.id = SpecMapper.id(resource);
    this.attempt = attempt;
    this.solver = solver(solver);
    DynaJobStatus status = resource.getStatus();
    this.job =
        new JobOrder(
            id.name(),
            id.uid(),
            attempt.number(),
            spec.runAs().user(),
            spec.runAs().group(),
            JSON.convertValue(spec.storage(), JobOrder.Storage.class),
            requireNonNullElse(spec.input(), ""),
            spec.args(),
            environment(spec.env()),
            SpecMapper.resourceRequest(spec).memoryPerRankBytes(),
            restartFrom(spec.restartFrom(), status),
            requireNonNullElse(spec.postRun(), List.of()),
            Optional.ofNullable(status)
                .map(DynaJobStatus::lastCheckpoint)
                .map(DynaJobStatus.Checkpoint::number)
                .orElse(0),
            JSON.convertValue(spec.command(), CommandOrder.class),
            RunAsGrant.of(namespace.getMetadata().getAnnotations())
                .supplementalGroups(
                    requireNonNullElse(spec.runAs().supplementalGroups(), List.of())),
            secretEnvironment(spec),
            SpecMapper.checkpointing(spec),
            submission(resource, namespace));
    this.gang =
        new GangOrder(
            placement.members(),
            placement.machineType(),
            placement.port(),
            credential.withoutKey(),
            timing.startTimeout(),
            placement.terms().mpiPorts());
    CheckpointSlotSchedule slot = placement.terms().slot();
    this.checkpoint =
        slot == null
            ? new CheckpointOrder(
                DurationParser.parse(spec.checkpoint().every()), timing.slotLength(), null)
            : new CheckpointOrder(
                slot.every(),
                slot.length(),
                slot.at(),
                slot.peers() ? slot.requestedInterval() : null,
                slot.lastAt());
  }

  private static JobOrder.Submission submission(DynaJob resource, Namespace namespace) {
    DynaJobSpec spec = resource.getSpec();
    return new JobOrder.Submission(
        resource.getMetadata().getNamespace(),
        Instant.parse(resource.getMetadata().getCreationTimestamp()),
        spec.inputList(),
        spec.umask(),
        spec.retry(),
        namespace.getMetadata().getUid(),
        Boolean.FALSE.equals(spec.rerunnable()),
        spec.after() != null,
        Objects.requireNonNullElse(spec.include(), List.of()),
        Objects.requireNonNullElse(spec.exclude(), List.of()));
  }

  RunOrder forHost(int index, @Nullable String agentStartId) {
    var target =
        new RunOrder.Target(
            gang.members().get(index).node(), agentStartId, id.namespace(), podName(index), index);
    Instant startBy = attempt.placement().startBy();
    StopDeadlines departure = attempt.placement().departure();
    return new RunOrder(
        RunOrder.VERSION, target, job, solver, gang, checkpoint, startBy, departure);
  }

  /** Returns a DNS label that no other pod ever has, so that a repeated create does no harm. */
  private String podName(int index) {
    String stem = id.name().substring(0, Math.min(id.name().length(), 36)).replace('.', '-');
    return "%s-%s-%s-%s".formatted(stem, id.uid().substring(0, 8), attempt.number(), index);
  }

  /** A job joins the queue only once its restart source's UID is in its status. */
  private static JobOrder.@Nullable RestartFrom restartFrom(
      @Nullable RestartFrom from, @Nullable DynaJobStatus status) {
    return from == null
        ? null
        : new JobOrder.RestartFrom(
            from.jobName(), requireNonNull(status).restartFromUid(), from.deck());
  }

  private static SolverOrder solver(Solver solver) {
    SolverSpec spec = solver.getSpec();
    SolverSpec.Mpi mpi = spec.mpi();
    return new SolverOrder(
        solver.getMetadata().getName(),
        spec.dialect(),
        spec.executable(),
        mpi == null ? null : new SolverOrder.Mpi(mpi.flavor(), mpi.home()),
        environment(spec.env()),
        spec.preExec(),
        spec.postExec(),
        SpecMapper.capabilities(spec).inputFormat() == SolverCapabilities.InputFormat.LS_DYNA
            ? JSON.convertValue(spec.lsDyna(), LsDynaOrder.class)
            : null,
        JSON.convertValue(spec.custom(), CustomDialectOrder.class));
  }

  private static Map<String, JobOrder.SecretKeyRef> secretEnvironment(DynaJobSpec spec) {
    var variables = new HashMap<String, JobOrder.SecretKeyRef>();
    for (SecretEnvVar each : requireNonNullElse(spec.secretEnv(), List.<SecretEnvVar>of())) {
      variables.put(each.name(), new JobOrder.SecretKeyRef(each.secretName(), each.key()));
    }
    return variables;
  }

  /** Of two variables with one name, the later wins, as in a pod. */
  private static Map<String, String> environment(List<EnvVar> variables) {
    return variables.stream()
        .collect(Collectors.toMap(EnvVar::name, EnvVar::value, (earlier, later) -> later));
  }
}
