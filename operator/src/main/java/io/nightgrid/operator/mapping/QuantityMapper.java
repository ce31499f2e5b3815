package io.nightgrid.operator.mapping;

import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.scheduler.model.site.HostResources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads Kubernetes quantities. */
public final class QuantityMapper {
  private QuantityMapper() {}

  /** Rounds down, since a rank needs a whole core. */
  public static HostResources resources(Map<String, Quantity> amounts) {
    return new HostResources(
        (int) Math.min(Integer.MAX_VALUE, whole(amounts.get("cpu"))),
        whole(amounts.get("memory")),
        whole(amounts.get("ephemeral-storage")));
  }

  public static long whole(@Nullable Quantity quantity) {
    return quantity == null ? 0 : quantity.getNumericalAmount().longValue();
  }
}
