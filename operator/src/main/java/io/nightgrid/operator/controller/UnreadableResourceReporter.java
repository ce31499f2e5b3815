package io.nightgrid.operator.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.deserialization.LenientResourceDeserializer;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.scheduler.lifecycle.JobEventBuilder.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Logs each unreadable resource and records an Event, once for each generation. A queue has no
 * status to report in, and a job's status is the record of its work, which must stay as it is.
 */
@Singleton
final class UnreadableResourceReporter {
  private static final Logger LOG = Logger.getLogger(UnreadableResourceReporter.class);
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final ResourceCaches caches;
  private final KubernetesEventRecorder events;
  private final Clock clock;
  private Set<String> reported = Set.of();

  UnreadableResourceReporter(ResourceCaches caches, KubernetesEventRecorder events, Clock clock) {
    this.caches = caches;
    this.events = events;
    this.clock = clock;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    leadership.repeat("unreadable", this::report, Duration.ZERO, PERIOD);
  }

  private void report() {
    var found = new HashSet<String>();
    for (HasMetadata resource : caches.unreadable().toList()) {
      String spec = resource.getMetadata().getUid() + "/" + resource.getMetadata().getGeneration();
      found.add(spec);
      if (!reported.contains(spec)) {
        String why = LenientResourceDeserializer.whyUnreadable(resource);
        LOG.errorf("%s %s: %s", resource.getKind(), Cache.metaNamespaceKeyFunc(resource), why);
        events.record(
            resource, new Event(true, LenientResourceDeserializer.REASON, why), clock.instant());
      }
    }
    reported = found;
  }
}
