package io.nightgrid.core.model;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and when one attempt runs.
 *
 * @param members the leader first
 * @param pool null on dedicated hosts
 * @param port where the leader listens
 * @param startBy after this instant no pod of the attempt is started
 * @param departure null if the attempt may run to its end
 */
public record Placement(
    List<GangOrder.Member> members,
    String machineType,
    @Nullable String pool,
    int port,
    Instant startBy,
    @Nullable StopDeadlines departure,
    Terms terms) {
  public Placement {
    members = List.copyOf(members);
  }

  public GangOrder.Member leader() {
    return members.get(0);
  }

  public List<String> hosts() {
    return members.stream().map(GangOrder.Member::node).toList();
  }

  public Placement on(List<GangOrder.Member> located) {
    return new Placement(located, machineType, pool, port, startBy, departure, terms);
  }

  public Placement leaving(StopDeadlines newDeparture, Terms.Leave cause) {
    return new Placement(
        members, machineType, pool, port, startBy, newDeparture, terms.leavingFor(cause));
  }
}
