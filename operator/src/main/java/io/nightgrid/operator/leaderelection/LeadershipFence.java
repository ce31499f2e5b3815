package io.nightgrid.operator.leaderelection;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Limits the time for which this process may act as the leader. That term ends well before a
 * standby may take the Lease, and the process halts when it does.
 */
@Singleton
public final class LeadershipFence {
  private static final Logger LOG = Logger.getLogger(LeadershipFence.class);
  private static final Duration MIN_LEASE = Duration.ofSeconds(3);
  private static final Duration MAX_LEASE = Duration.ofHours(1);

  private final Duration length;

  /** A reading of the monotonic clock, while this process leads. */
  private volatile @Nullable Long endsAt;

  LeadershipFence(LeaderElectionSettings settings) {
    Duration lease = settings.leaseTime();
    if (lease.compareTo(MIN_LEASE) < 0 || lease.compareTo(MAX_LEASE) > 0) {
      throw new IllegalArgumentException(
          "NIGHTGRID_LEADER_LEASE_TIME is out of range. Set it to between 3s and 1h, or unset it.");
    }
    length = Duration.ofSeconds(lease.toSeconds()).multipliedBy(2).dividedBy(3);
  }

  public boolean isLeader() {
    Long end = endsAt;
    return end != null && System.nanoTime() - end < 0;
  }

  /** Checks the term before each write, as a paused process may wake after its successor began. */
  public Interceptor writeInterceptor() {
    return new Interceptor() {
      @Override
      public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        if (!"GET".equals(request.method())) {
          enforce();
        }
      }
    };
  }

  /** Begins or extends the term, unless the claim that was sent then has been answered too late. */
  void claimed(long sentAt) {
    if (System.nanoTime() - sentAt < length.toNanos()) {
      endsAt = sentAt + length.toNanos();
    }
  }

  boolean acquired() {
    return endsAt != null;
  }

  void resign() {
    endsAt = null;
  }

  void enforce() {
    Long end = endsAt;
    if (end != null && System.nanoTime() - end >= 0) {
      halt("it has not been renewed for %d s".formatted(length.toSeconds()));
    }
  }

  /** Halts at once, because an orderly shutdown would let the reconcilers finish their writes. */
  void halt(String why) {
    LOG.fatalf("The Lease is lost, because %s. Exiting.", why);
    Runtime.getRuntime().halt(1);
  }
}
