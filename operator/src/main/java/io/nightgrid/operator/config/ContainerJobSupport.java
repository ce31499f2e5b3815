package io.nightgrid.operator.config;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The site's image and volumes for real kubelets, and which jobs can use them. */
@Singleton
public final class ContainerJobSupport {
  private final String launcherImage;
  private final String priorityClass;
  private final List<SharedVolume> volumes;

  public ContainerJobSupport(ContainerSettings settings) {
    launcherImage = settings.launcherImage().orElse("");
    priorityClass = settings.priorityClass();
    volumes = SharedVolume.parse(settings.volumes());
  }

  public String launcherImage() {
    return launcherImage;
  }

  public String priorityClass() {
    return priorityClass;
  }

  public List<SharedVolume> volumesIn(String namespace) {
    return volumes.stream().filter(volume -> volume.servesJobsIn(namespace)).toList();
  }

  /** Returns a clause that says why the job can't run in containers, if it can't. */
  public Optional<String> whyUnsupported(DynaJob job, Solver solver) {
    if (launcherImage.isEmpty()) {
      return Optional.of("the operator has been given no launcher image");
    }
    if (solver.getSpec().image() == null) {
      return Optional.of("Solver %s has no spec.image".formatted(solver.getMetadata().getName()));
    }
    String folder = job.getSpec().storage().path();
    return folder == null || writable(folder, job.getMetadata().getNamespace())
        ? Optional.empty()
        : Optional.of("the job's folder is in no writable volume of containers.volumes");
  }

  /** Of volumes that lie within each other, the innermost is the one that a container sees. */
  private boolean writable(String folder, String namespace) {
    return volumesIn(namespace).stream()
        .filter(volume -> volume.holds(folder))
        .max(Comparator.comparingInt(volume -> volume.mountPath().length()))
        .filter(volume -> !volume.readOnly())
        .isPresent();
  }
}
