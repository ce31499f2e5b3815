package io.nightgrid.launcher.gang;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;
import java.util.ArrayList;

/**
 * Fills in the addresses that an order lacks. A pod on a real kubelet gets its address after its
 * order has been written, so a follower is told only the leader's.
 */
public final class GangAddressResolver {
  private GangAddressResolver() {}

  public static RunOrder withOwn(RunOrder order, String address) {
    return new RunOrder(
        order.version(),
        order.target(),
        order.job(),
        order.solver(),
        with(order.gang(), order.target().hostIndex(), address),
        order.checkpoint(),
        order.startBy(),
        order.departure());
  }

  static GangOrder with(GangOrder gang, int host, String address) {
    var members = new ArrayList<>(gang.members());
    GangOrder.Member member = members.get(host);
    members.set(host, new GangOrder.Member(member.node(), address, member.ranks()));
    return new GangOrder(
        members,
        gang.machineType(),
        gang.port(),
        gang.credential(),
        gang.formWithin(),
        gang.mpiPorts());
  }
}
