package io.nightgrid.operator.pods;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.operator.config.ContainerJobSupport;
import io.nightgrid.operator.config.SharedVolume;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.RunOrder;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the pods that real kubelets run. They go through kube-scheduler, which has the last check
 * on a node's capacity, but they are pinned to one node and never preempt.
 */
final class KubeletPodBuilder {
  private static final String LAUNCHER = "/nightgrid/launcher";
  private static final String SCRATCH = "/nightgrid/scratch";
  private static final String OUTCOME = "/dev/termination-log";

  private final DynaJob job;
  private final RunOrder order;
  private final List<Volume> volumes = new ArrayList<>();
  private final List<VolumeMount> mounts = new ArrayList<>();

  private KubeletPodBuilder(DynaJob job, RunOrder order, List<SharedVolume> shared) {
    this.job = job;
    this.order = order;
    mount(emptyDir("launcher", null), LAUNCHER, true);
    mount(emptyDir("scratch", null), SCRATCH, false);
    // A container's own 64 MB are too few for ranks that talk through shared memory.
    mount(emptyDir("shm", "Memory"), "/dev/shm", false);
    for (int index = 0; index < shared.size(); index++) {
      SharedVolume volume = shared.get(index);
      Volume named = volume.source().edit().withName("shared-" + index).build();
      mount(named, volume.mountPath(), volume.readOnly());
    }
  }

  /** The job must have passed {@link ContainerJobSupport#whyUnsupported}. */
  static Pod of(
      DynaJob job, Solver solver, RunOrder order, ContainerJobSupport site, PrivateKey key) {
    var parts = new KubeletPodBuilder(job, order, site.volumesIn(order.target().namespace()));
    String image = solver.getSpec().image();
    return JobPodTemplate.pod(job, order, NodeMetadataKeys.RESERVED_TAINT)
        .editSpec()
        .withAffinity(pinnedTo(order.target().node()))
        .withPriorityClassName(site.priorityClass())
        // With this, admission refuses the pod if its class has been replaced by one that preempts.
        .withPreemptionPolicy("Never")
        // The sandbox's pause process is then PID 1, and reaps orphans, which a JVM would not.
        .withShareProcessNamespace(true)
        .withVolumes(parts.volumes)
        .withInitContainers(parts.install(site.launcherImage()))
        .addAllToInitContainers(parts.preExec(image))
        .withContainers(parts.launcher(image, key))
        .endSpec()
        .build();
  }

  private Container install(String image) {
    return withTerminationMessage(JobPodTemplate.container(job, order))
        .withName("install")
        .withImage(image)
        .withArgs(PodContract.INSTALL_ARGUMENT, LAUNCHER)
        .withVolumeMounts(
            new VolumeMountBuilder().withName("launcher").withMountPath(LAUNCHER).build())
        .build();
  }

  private List<Container> preExec(@Nullable String image) {
    List<String> command = order.solver().preExec();
    if (command.isEmpty()) {
      return List.of();
    }
    var variables = new TreeMap<>(order.solver().env());
    variables.put(PodContract.SCRATCH_VARIABLE, SCRATCH);
    ContainerBuilder container = inSolverImage(JobPodTemplate.container(job, order), image);
    variables.forEach((name, value) -> container.addToEnv(variable(name, value)));
    container.withCommand(command.stream().map(KubeletPodBuilder::verbatim).toList());
    return List.of(container.withName("pre-exec").build());
  }

  private Container launcher(@Nullable String image, PrivateKey key) {
    String installed = LAUNCHER + "/" + PodContract.INSTALLED_COMMAND;
    return inSolverImage(JobPodTemplate.launcher(job, order, key), image)
        .withCommand(order.job().submission().underUmask(installed))
        .addToEnv(variable(PodContract.SCRATCH_VARIABLE, SCRATCH))
        .addToEnv(variable(PodContract.OUTCOME_VARIABLE, OUTCOME))
        .addNewEnv()
        .withName(PodContract.ADDRESS_VARIABLE)
        .withNewValueFrom()
        .withNewFieldRef("v1", "status.podIP")
        .endValueFrom()
        .endEnv()
        .build();
  }

  private ContainerBuilder inSolverImage(ContainerBuilder container, @Nullable String image) {
    return withTerminationMessage(container)
        .withImage(image)
        .withWorkingDir(SCRATCH)
        .withVolumeMounts(mounts);
  }

  /** A container that fails without a message leaves the end of its log for the job's status. */
  private static ContainerBuilder withTerminationMessage(ContainerBuilder container) {
    return container
        .withTerminationMessagePath(OUTCOME)
        .withTerminationMessagePolicy("FallbackToLogsOnError");
  }

  private void mount(Volume volume, String path, boolean readOnly) {
    volumes.add(volume);
    var mount = new VolumeMountBuilder().withName(volume.getName());
    mounts.add(mount.withMountPath(path).withReadOnly(readOnly).build());
  }

  private static Volume emptyDir(String name, @Nullable String medium) {
    var source = new EmptyDirVolumeSourceBuilder().withMedium(medium).build();
    return new VolumeBuilder().withName(name).withEmptyDir(source).build();
  }

  private static Affinity pinnedTo(String node) {
    return new AffinityBuilder()
        .withNewNodeAffinity()
        .withNewRequiredDuringSchedulingIgnoredDuringExecution()
        .addNewNodeSelectorTerm()
        .addNewMatchField()
        .withKey("metadata.name")
        .withOperator("In")
        .withValues(node)
        .endMatchField()
        .endNodeSelectorTerm()
        .endRequiredDuringSchedulingIgnoredDuringExecution()
        .endNodeAffinity()
        .build();
  }

  private static EnvVar variable(String name, String value) {
    return new EnvVarBuilder().withName(name).withValue(verbatim(value)).build();
  }

  /** A kubelet expands {@code $(NAME)} and {@code $$}, and an agent doesn't. */
  private static String verbatim(String text) {
    return text.replace("$", "$$");
  }
}
