package io.nightgrid.scheduler.model.job;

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
public record GangPlacement(
    List<GangOrder.Member> members,
    String machineType,
    @Nullable String pool,
    int port,
    Instant startBy,
    @Nullable StopDeadlines departure,
    AttemptConstraints terms) {
  public GangPlacement {
    members = List.copyOf(members);
  }

  public GangOrder.Member leader() {
    return members.get(0);
  }

  public List<String> hosts() {
    return members.stream().map(GangOrder.Member::node).toList();
  }

  public GangPlacement withMembers(List<GangOrder.Member> located) {
    return new GangPlacement(located, machineType, pool, port, startBy, departure, terms);
  }

  public GangPlacement withDeparture(
      StopDeadlines newDeparture, AttemptConstraints.DepartureCause cause) {
    return new GangPlacement(
        members, machineType, pool, port, startBy, newDeparture, terms.withDepartureCause(cause));
  }
}
