package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import java.time.Duration;
import java.util.Set;

/** Reads the specs of jobs, which the schema has checked in full. */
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
    return new Demand(spec.ranks(), 0, 0, roles);
  }

  /** Reads a duration such as 1h30m. */
  public static Duration duration(String text) {
    return Duration.parse("PT" + text);
  }
}
