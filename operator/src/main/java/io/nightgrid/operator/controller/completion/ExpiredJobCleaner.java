package io.nightgrid.operator.controller.completion;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.scheduler.completion.CompletionActions;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Deletes the jobs whose time to live is over, one at a time. Their files stay. */
@Singleton
final class ExpiredJobCleaner {
  private static final Logger LOG = Logger.getLogger(ExpiredJobCleaner.class);
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final Clock clock;
  private final EndedJobLister endedJobs;
  private final @Nullable Duration retryPeriod;

  ExpiredJobCleaner(
      KubernetesClient client, ResourceCaches caches, Clock clock, WebhookSettings webhook) {
    this.client = client;
    this.clock = clock;
    endedJobs = new EndedJobLister(caches);
    retryPeriod = webhook.url().isPresent() ? webhook.patience() : null;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    leadership.repeat("expiry", this::deleteExpired, PERIOD, PERIOD);
  }

  private void deleteExpired() {
    CompletionActions.of(endedJobs.list(), retryPeriod, clock.instant())
        .expired()
        .forEach(this::delete);
  }

  /** The version check protects a job that has just been retried, extended or submitted again. */
  private void delete(CompletionActions.Job job) {
    JobId id = job.id();
    try {
      client
          .resources(DynaJob.class)
          .inNamespace(id.namespace())
          .withName(id.name())
          .lockResourceVersion(job.version())
          .delete();
      LOG.infof("Job %s/%s has outlived its time to live.", id.namespace(), id.name());
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        LOG.warnf("Expired job %s/%s stays: %s", id.namespace(), id.name(), e.getMessage());
      }
    }
  }
}
