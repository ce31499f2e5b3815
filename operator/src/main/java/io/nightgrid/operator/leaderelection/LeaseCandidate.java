package io.nightgrid.operator.leaderelection;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpecBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this process may take the Lease. It times the holder's renewals on its own
 * monotonic clock, in nanoseconds, so the replicas' clocks needn't agree.
 */
final class LeaseCandidate {
  private final Optional<String> podPrefix;
  private final String identity;
  private final int leaseSeconds;
  private LeaseSpec seen = new LeaseSpec();
  private long seenSince;

  LeaseCandidate(Optional<String> pod, Duration leaseTime) {
    podPrefix = pod.map(name -> name + "_");
    identity = podPrefix.orElse("") + UUID.randomUUID();
    leaseSeconds = Math.toIntExact(leaseTime.toSeconds());
  }

  static String holder(@Nullable Lease lease) {
    return requireNonNullElse(spec(lease).getHolderIdentity(), "");
  }

  boolean holds(@Nullable Lease lease) {
    return identity.equals(holder(lease));
  }

  boolean mayTake(@Nullable Lease lease, long now) {
    // The holder of a Lease that has been deleted may not know it yet, and is waited for as well.
    if (lease != null && !spec(lease).equals(seen)) {
      seen = spec(lease);
      seenSince = now;
    }
    String holder = requireNonNullElse(seen.getHolderIdentity(), "");
    // A kubelet starts a pod's container again only when the one before it has ended.
    boolean predecessor = podPrefix.filter(holder::startsWith).isPresent();
    int timeout = requireNonNullElse(seen.getLeaseDurationSeconds(), leaseSeconds);
    return holder.isEmpty()
        || holds(lease)
        || predecessor
        || now - seenSince > Duration.ofSeconds(timeout).toNanos();
  }

  LeaseSpec claim(@Nullable Lease lease, Instant now) {
    ZonedDateTime time = now.atZone(ZoneOffset.UTC);
    LeaseSpec before = spec(lease);
    var claim =
        new LeaseSpecBuilder(before).withRenewTime(time).withLeaseDurationSeconds(leaseSeconds);
    if (!holds(lease)) {
      claim
          .withHolderIdentity(identity)
          .withAcquireTime(time)
          .withLeaseTransitions(requireNonNullElse(before.getLeaseTransitions(), -1) + 1);
    }
    return claim.build();
  }

  private static LeaseSpec spec(@Nullable Lease lease) {
    return lease == null || lease.getSpec() == null ? new LeaseSpec() : lease.getSpec();
  }
}
