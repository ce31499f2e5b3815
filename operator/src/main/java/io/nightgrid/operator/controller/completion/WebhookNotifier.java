package io.nightgrid.operator.controller.completion;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.AnnotationPatcher;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.scheduler.completion.CompletionActions;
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
 * Posts the end of each job or sweep to the webhook at least once. Jobs are annotated only after a
 * successful post, so this operator or its successor posts every unannotated end again.
 */
@Startup
@Singleton
final class WebhookNotifier {
  private static final Logger LOG = Logger.getLogger(WebhookNotifier.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final String POSTS = "nightgrid.webhook.posts";

  private final KubernetesClient client;
  private final ResourceCaches caches;
  private final Clock clock;
  private final Optional<WebhookClient> webhook;
  private final Duration retryPeriod;
  private final EndedJobLister endedJobs;
  private final WebhookRetryQueue retries = new WebhookRetryQueue();
  private final Counter delivered;
  private final Counter failed;

  WebhookNotifier(
      KubernetesClient client,
      ResourceCaches caches,
      Clock clock,
      WebhookSettings settings,
      MeterRegistry meters) {
    this.client = client;
    this.caches = caches;
    this.clock = clock;
    webhook = settings.url().map(WebhookClient::new);
    retryPeriod = settings.patience();
    endedJobs = new EndedJobLister(caches);
    delivered = posts(meters, "delivered");
    failed = posts(meters, "failed");
  }

  private static Counter posts(MeterRegistry meters, String result) {
    return Counter.builder(POSTS)
        .description("Posts to the webhook.")
        .tag("result", result)
        .register(meters);
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    webhook.ifPresent(
        to -> leadership.repeat("webhook", () -> notifyDue(to), Duration.ZERO, PERIOD));
  }

  private void notifyDue(WebhookClient to) {
    Instant now = clock.instant();
    var due = CompletionActions.of(endedJobs.list(), retryPeriod, now).notifications();
    for (CompletionActions.Notification notification : retries.order(due, now)) {
      List<DynaJob> jobs =
          notification.jobs().stream().flatMap(job -> unchanged(job).stream()).toList();
      if (jobs.size() < notification.jobs().size()) {
        continue;
      }
      if (!post(to, notification, jobs)) {
        return;
      }
      jobs.forEach(this::markNotified);
    }
  }

  private Optional<DynaJob> unchanged(CompletionActions.Job seen) {
    return caches
        .job(seen.id())
        .filter(job -> job.getMetadata().getResourceVersion().equals(seen.version()));
  }

  private boolean post(
      WebhookClient to, CompletionActions.Notification notification, List<DynaJob> jobs) {
    WebhookPayload payload = WebhookPayload.of(notification, jobs);
    Optional<String> failure = to.post(VersionedJson.write(payload));
    if (failure.isPresent()) {
      failed.increment();
      retries.failed(notification, clock.instant());
      LOG.warnf(
          "The webhook didn't take \"%s\" (%s). It is tried again until %s.",
          payload.text(), failure.get(), notification.at().plus(retryPeriod));
    } else {
      delivered.increment();
      retries.delivered(notification);
    }
    return failure.isEmpty();
  }

  /** The annotation holds the finish time, so it doesn't cover a retried job's next end. */
  private void markNotified(DynaJob job) {
    CompletionActions.Job end = EndedJobLister.of(job);
    if (end.notified()) {
      return;
    }
    try {
      String finishedAt = requireNonNull(end.finishedAt()).toString();
      AnnotationPatcher.patch(client, job, Map.of(ApiNames.ANNOUNCED, finishedAt), List.of());
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "The end of job %s/%s may be posted again, since it can't be marked: %s",
          end.id().namespace(), end.id().name(), e.getMessage());
    }
  }
}
