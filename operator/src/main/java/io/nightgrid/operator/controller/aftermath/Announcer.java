package io.nightgrid.operator.controller.aftermath;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.core.lifecycle.Aftermath;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.JobEnds;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.operator.controller.Annotations;
import io.nightgrid.protocol.wire.VersionedJson;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Posts each end to the webhook at least once. Jobs are marked only after the post has been taken,
 * so whatever is unmarked is still owed, by this operator or the next.
 */
@Startup
@Singleton
final class Announcer {
  private static final Logger LOG = Logger.getLogger(Announcer.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final String POSTS = "nightgrid.webhook.posts";

  private final KubernetesClient client;
  private final Caches caches;
  private final Clock clock;
  private final Optional<Webhook> webhook;
  private final Duration patience;
  private final JobEnds ends;
  private final Outbox outbox = new Outbox();
  private final Counter delivered;
  private final Counter failed;

  Announcer(
      KubernetesClient client,
      Caches caches,
      Clock clock,
      WebhookSettings settings,
      MeterRegistry meters) {
    this.client = client;
    this.caches = caches;
    this.clock = clock;
    webhook = settings.url().map(Webhook::new);
    patience = settings.patience();
    ends = new JobEnds(caches);
    delivered = posts(meters, "delivered");
    failed = posts(meters, "failed");
  }

  private static Counter posts(MeterRegistry meters, String result) {
    return Counter.builder(POSTS)
        .description("Posts to the webhook.")
        .tag("result", result)
        .register(meters);
  }

  void start(@Observes Leading leading) {
    webhook.ifPresent(to -> leading.repeat("webhook", () -> announce(to), Duration.ZERO, PAUSE));
  }

  private void announce(Webhook to) {
    Instant now = clock.instant();
    for (Aftermath.Notice notice :
        outbox.order(Aftermath.of(ends.list(), patience, now).notices(), now)) {
      List<DynaJob> jobs = notice.jobs().stream().flatMap(job -> unchanged(job).stream()).toList();
      if (jobs.size() < notice.jobs().size()) {
        continue;
      }
      if (!post(to, notice, jobs)) {
        return;
      }
      jobs.forEach(this::mark);
    }
  }

  private Optional<DynaJob> unchanged(Aftermath.Job seen) {
    return caches
        .jobs()
        .get(seen.id().namespace(), seen.id().name())
        .filter(job -> job.getMetadata().getResourceVersion().equals(seen.version()));
  }

  private boolean post(Webhook to, Aftermath.Notice notice, List<DynaJob> jobs) {
    Post post = Post.of(notice, jobs);
    Optional<String> failure = to.post(VersionedJson.write(post));
    if (failure.isPresent()) {
      failed.increment();
      outbox.failed(notice, clock.instant());
      LOG.warnf(
          "The webhook didn't take \"%s\" (%s). It is tried again until %s.",
          post.text(), failure.get(), notice.at().plus(patience));
    } else {
      delivered.increment();
      outbox.delivered(notice);
    }
    return failure.isEmpty();
  }

  /** The mark names one end, so it says nothing of the next if the job is retried meanwhile. */
  private void mark(DynaJob job) {
    Aftermath.Job end = JobEnds.of(job);
    if (end.announced()) {
      return;
    }
    try {
      String finishedAt = requireNonNull(end.finishedAt()).toString();
      Annotations.patch(client, job, Map.of(ApiNames.ANNOUNCED, finishedAt), List.of());
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "The end of job %s/%s may be posted again, since it can't be marked: %s",
          end.id().namespace(), end.id().name(), e.getMessage());
    }
  }
}
