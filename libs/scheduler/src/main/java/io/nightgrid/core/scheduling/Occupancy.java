package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.protocol.order.GangOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What is taken on each host. An attempt holds all its hosts until its end is recorded, so that a
 * job which goes back to the top of the queue is there before they come free. A pod holds its host
 * until it has ended, even if its attempt or its job is no more.
 */
final class Occupancy {
  private final Map<String, List<Stay>> stays = new HashMap<>();

  Occupancy(List<ActiveJob> active, List<Tenant> tenants, Instant now) {
    var attempts = new HashMap<String, Integer>();
    for (ActiveJob job : active) {
      attempts.put(job.id().uid(), job.attempt());
      for (GangOrder.Member member : job.placement().members()) {
        add(
            member.node(),
            Stay.of(job.id().uid(), job.demand().share(member.ranks()), job.placement(), now));
      }
    }
    for (Tenant pod : tenants) {
      if (!Objects.equals(attempts.get(pod.jobUid()), pod.attempt())) {
        add(pod.host(), Stay.of(pod));
      }
    }
  }

  boolean occupied(Host host) {
    return stays.containsKey(host.name());
  }

  List<Stay> on(Host host) {
    return stays.getOrDefault(host.name(), List.of());
  }

  private void add(String host, Stay stay) {
    stays.computeIfAbsent(host, name -> new ArrayList<>()).add(stay);
  }
}
