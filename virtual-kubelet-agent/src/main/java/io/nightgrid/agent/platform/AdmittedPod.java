package io.nightgrid.agent.platform;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import java.util.Map;

/**
 * A pod that has been admitted.
 *
 * @param order what {@code signed} says, verified
 */
public record AdmittedPod(
    String podUid,
    SignedRunOrder signed,
    RunOrder order,
    Map<String, String> secrets,
    long memoryLimitBytes) {

  public long user() {
    return order.job().user();
  }

  public long group() {
    return order.job().group();
  }

  @Override
  public String toString() {
    return "AdmittedPod[" + podUid + "]";
  }
}
