package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.core.model.Resources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads Kubernetes quantities. */
final class Quantities {
  private Quantities() {}

  /** Rounds down, since a rank needs a whole core. */
  static Resources resources(Map<String, Quantity> amounts) {
    return new Resources(
        (int) Math.min(Integer.MAX_VALUE, whole(amounts.get("cpu"))),
        whole(amounts.get("memory")),
        whole(amounts.get("ephemeral-storage")));
  }

  static long whole(@Nullable Quantity quantity) {
    return quantity == null ? 0 : quantity.getNumericalAmount().longValue();
  }
}
