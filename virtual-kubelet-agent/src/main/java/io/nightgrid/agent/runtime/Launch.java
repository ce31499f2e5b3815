package io.nightgrid.agent.runtime;

import io.nightgrid.order.SignedOrder;
import java.util.Map;

/** A pod that has been admitted. */
public record Launch(
    String podUid, SignedOrder order, long user, long group, Map<String, String> secrets) {
  @Override
  public String toString() {
    return "Launch[" + podUid + "]";
  }
}
