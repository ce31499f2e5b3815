package io.nightgrid.agent.runtime;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import java.util.Map;

/**
 * A pod that has been admitted.
 *
 * @param order what {@code signed} says, verified
 */
public record Launch(
    String podUid,
    SignedRunOrder signed,
    RunOrder order,
    Map<String, String> secrets,
    long memoryLimitBytes) {

  long user() {
    return order.job().user();
  }

  long group() {
    return order.job().group();
  }

  @Override
  public String toString() {
    return "Launch[" + podUid + "]";
  }
}
