package io.nightgrid.operator.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;

/** The settings for jobs on real kubelets, such as NIGHTGRID_CONTAINERS_LAUNCHER_IMAGE. */
@ConfigMapping(prefix = "nightgrid.containers")
public interface ContainerSettings {
  /** No job runs in containers unless this is set. */
  Optional<String> launcherImage();

  /** A PriorityClass whose preemption policy is Never. */
  @WithDefault("nightgrid-job")
  String priorityClass();

  /** A JSON list of {@link SharedVolume}s. */
  @WithDefault("[]")
  String volumes();
}
