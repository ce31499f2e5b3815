package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.order.GangOrder;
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
  private final Map<String, Resources> taken = new HashMap<>();

  Occupancy(List<ActiveJob> active, List<Tenant> tenants) {
    var attempts = new HashMap<String, Integer>();
    for (ActiveJob job : active) {
      attempts.put(job.id().uid(), job.attempt());
      for (GangOrder.Member member : job.placement().members()) {
        taken.merge(member.node(), job.demand().share(member.ranks()), Resources::plus);
      }
    }
    for (Tenant pod : tenants) {
      if (!Objects.equals(attempts.get(pod.jobUid()), pod.attempt())) {
        taken.merge(pod.host(), pod.share(), Resources::plus);
      }
    }
  }

  boolean occupied(Host host) {
    return taken.containsKey(host.name());
  }

  Resources free(Host host) {
    return host.machine().allocatable().minus(taken.getOrDefault(host.name(), Resources.NONE));
  }
}
