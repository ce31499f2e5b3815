package io.nightgrid.operator.progress;

import io.nightgrid.core.lifecycle.Attempt;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Timing;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Settings;
import io.nightgrid.operator.cluster.Specs;
import io.nightgrid.operator.cluster.Ticker;
import io.nightgrid.operator.pods.SigningKey;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.wire.WireFormatException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Polls the leaders of running jobs on threads of its own, and wakes a job when it has news. */
@Singleton
public final class ProgressPoller {
  private static final Logger LOG = Logger.getLogger(ProgressPoller.class);
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

  private final Caches caches;
  private final SigningKey key;
  private final Duration interval;
  private final ProgressClient client = new ProgressClient();
  private final Ticker ticker = new Ticker("progress", 16);

  private final Map<JobId, Poll> polls = new ConcurrentHashMap<>();

  ProgressPoller(Caches caches, SigningKey key, Settings settings, Timing timing) {
    this.caches = caches;
    this.key = key;
    Duration wanted = settings.progressInterval().orElse(timing.retryDelay().dividedBy(2));
    this.interval = Collections.max(List.of(wanted, SHORTEST_INTERVAL));
  }

  /** Polls the attempt's leader until the job is forgotten or deleted. Never blocks. */
  public void follow(JobId job, Attempt attempt) {
    if (poll(job, attempt.number()).isEmpty()) {
      forget(job);
      var poll = new Poll(job, attempt);
      poll.cancel = ticker.repeat(poll::run, SHORTEST_INTERVAL, interval);
      polls.put(job, poll);
    }
  }

  public void forget(JobId job) {
    Optional.ofNullable(polls.remove(job)).ifPresent(poll -> poll.cancel.run());
  }

  /** Returns the latest answer from that attempt of the job. */
  public Optional<AttemptProgress> latest(JobId job, int attempt) {
    return poll(job, attempt).map(poll -> poll.latest);
  }

  public void stop() {
    ticker.stop();
  }

  private Optional<Poll> poll(JobId job, int attempt) {
    return Optional.ofNullable(polls.get(job)).filter(poll -> poll.attempt.number() == attempt);
  }

  private boolean exists(JobId job) {
    return caches
        .jobs()
        .get(job.namespace(), job.name())
        .map(Specs::id)
        .filter(job::equals)
        .isPresent();
  }

  private final class Poll {
    private final JobId job;
    private final Attempt attempt;
    private volatile Runnable cancel = () -> {};
    private volatile @Nullable AttemptProgress latest;
    private @Nullable SSLContext tls;

    Poll(JobId job, Attempt attempt) {
      this.job = job;
      this.attempt = attempt;
    }

    void run() {
      if (!exists(job)) {
        forget(job);
        return;
      }
      try {
        if (tls == null) {
          tls = GangCredentialFactory.derive(key.of(attempt), job.uid(), attempt.number()).tls();
        }
        AttemptProgress answer =
            client.ask(tls, attempt.placement().leader().address(), attempt.placement().port());
        if (!answer.equals(latest)) {
          latest = answer;
          caches.jobs().wake(job.namespace(), job.name());
        }
      } catch (IOException | GeneralSecurityException | WireFormatException e) {
        // Usual while a gang forms or leaves, and nothing depends on the answer.
        LOG.debugf("No progress from %s/%s: %s", job.namespace(), job.name(), e);
      }
    }
  }
}
