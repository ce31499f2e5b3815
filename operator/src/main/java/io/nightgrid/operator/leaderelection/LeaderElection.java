package io.nightgrid.operator.leaderelection;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.nightgrid.common.Comparables;
import io.nightgrid.operator.concurrent.BackgroundTimer;
import io.nightgrid.operator.config.OperatorSettings;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes, renews and releases the Lease by which one replica leads.
 *
 * <p>Fabric8's elector isn't used, because it compares one replica's wall clock with another's,
 * misses its deadline while a request hangs, and makes a restarted pod wait for its own Lease.
 */
@Singleton
public final class LeaderElection {
  private static final Logger LOG = Logger.getLogger(LeaderElection.class);
  private static final String LEASE = "nightgrid-operator";
  private static final Duration MAX_RETRY_PERIOD = Duration.ofSeconds(2);
  private static final Duration FENCE_CHECK_PERIOD = Duration.ofMillis(250);

  private final KubernetesClient client;
  private final Clock clock;
  private final LeadershipFence fence;
  private final String namespace;
  private final LeaseCandidate candidate;
  private final Duration retryPeriod;

  /** The second thread enforces the fence while the first waits for a response. */
  private final BackgroundTimer timer = new BackgroundTimer("election", 2);

  private volatile String otherLeader = "";
  private @Nullable String lastFailure;
  private boolean stopped;

  LeaderElection(
      KubernetesClient client,
      Clock clock,
      LeadershipFence fence,
      OperatorSettings site,
      LeaderElectionSettings settings) {
    this.client = client;
    this.clock = clock;
    this.fence = fence;
    namespace = site.namespace();
    candidate = new LeaseCandidate(settings.pod(), settings.leaseTime());
    retryPeriod = Comparables.min(settings.leaseTime().dividedBy(15), MAX_RETRY_PERIOD);
  }

  /** Joins the election. {@code onWin} runs once at most, and must not block. */
  public void start(Runnable onWin) {
    timer.repeat(() -> tick(onWin), Duration.ZERO, retryPeriod);
    timer.repeat(fence::enforce, FENCE_CHECK_PERIOD, FENCE_CHECK_PERIOD);
  }

  public boolean standingBy() {
    return !otherLeader.isEmpty();
  }

  /** Releases the Lease, so that no standby has to wait. All work must have stopped. */
  public synchronized void stop() {
    stopped = true;
    try {
      Lease lease = fence.acquired() ? lease().get() : null;
      if (candidate.holds(lease)) {
        var released = new LeaseBuilder(lease).editSpec().withHolderIdentity(null).endSpec();
        client.resource(released.build()).update();
        LOG.info("The Lease has been released.");
      }
    } catch (KubernetesClientException e) {
      LOG.warnf("The Lease can't be released, and will run out instead: %s", e.getMessage());
    }
    timer.stop();
    fence.resign();
  }

  private synchronized void tick(Runnable onWin) {
    if (stopped) {
      return;
    }
    boolean led = fence.acquired();
    try {
      acquireOrRenew(lease().get());
      lastFailure = null;
    } catch (KubernetesClientException e) {
      // A conflict means that another replica has won the race, as the next tick will show.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && !Objects.equals(e.getMessage(), lastFailure)) {
        LOG.warnf("The Lease %s/%s is out of reach: %s", namespace, LEASE, e.getMessage());
        lastFailure = e.getMessage();
      }
    }
    if (!led && fence.acquired()) {
      otherLeader = "";
      LOG.info("This replica leads.");
      onWin.run();
    }
  }

  private void acquireOrRenew(@Nullable Lease lease) {
    String holder = LeaseCandidate.holder(lease);
    if (fence.acquired() && !candidate.holds(lease)) {
      fence.halt(holder.isEmpty() ? "it has been cleared or deleted" : holder + " holds it");
    } else if (candidate.mayTake(lease, System.nanoTime())) {
      claim(lease);
    } else if (!holder.isEmpty() && !holder.equals(otherLeader)) {
      otherLeader = holder;
      LOG.infof("This replica stands by, while %s leads.", holder);
    }
  }

  /** The write fails if the Lease has changed since it was read. */
  private void claim(@Nullable Lease read) {
    var fresh = new LeaseBuilder().withNewMetadata().withNamespace(namespace).withName(LEASE);
    LeaseBuilder builder = read != null ? new LeaseBuilder(read) : fresh.endMetadata();
    var claim = client.resource(builder.withSpec(candidate.claim(read, clock.instant())).build());
    long sentAt = System.nanoTime();
    if (read == null) {
      claim.create();
    } else {
      claim.update();
    }
    fence.claimed(sentAt);
  }

  private Resource<Lease> lease() {
    return client.leases().inNamespace(namespace).withName(LEASE);
  }
}
