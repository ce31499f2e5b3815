package io.nightgrid.operator.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.nightgrid.core.lifecycle.Story;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.operator.cluster.Unreadable;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Tells of each resource that can't be read, once for each of its specs. A queue has no status to
 * say it in, and a job's status is the record of its work, which must stay as it is.
 */
@Singleton
final class UnreadableNotices {
  private static final Logger LOG = Logger.getLogger(UnreadableNotices.class);
  private static final Duration PAUSE = Duration.ofSeconds(2);

  private final Caches caches;
  private final Events events;
  private final Clock clock;
  private Set<String> told = Set.of();

  UnreadableNotices(Caches caches, Events events, Clock clock) {
    this.caches = caches;
    this.events = events;
    this.clock = clock;
  }

  void start(@Observes Leading leading) {
    leading.repeat("unreadable", this::round, Duration.ZERO, PAUSE);
  }

  private void round() {
    var found = new HashSet<String>();
    for (HasMetadata resource : caches.unreadable().toList()) {
      String spec = resource.getMetadata().getUid() + "/" + resource.getMetadata().getGeneration();
      found.add(spec);
      if (!told.contains(spec)) {
        String why = Unreadable.why(resource);
        LOG.errorf("%s %s: %s", resource.getKind(), Cache.metaNamespaceKeyFunc(resource), why);
        events.post(resource, new Story.Line(true, Unreadable.REASON, why), clock.instant());
      }
    }
    told = found;
  }
}
