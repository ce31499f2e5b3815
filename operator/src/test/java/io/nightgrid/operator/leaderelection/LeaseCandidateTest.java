package io.nightgrid.operator.leaderelection;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.nightgrid.operator.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LeaseCandidateTest {
  private static final long SECOND = 1_000_000_000;

  private final LeaseCandidate leader = in("operator-a", 15);
  private final LeaseCandidate standby = in("operator-b", 5);
  private final Lease held = claimed(leader, null, Samples.NOW);

  @Test
  void standbyWaitsOutTheHoldersOwnLeaseTimeWhateverTheHoldersClockSays() {
    Lease renewedByAWrongClock = claimed(leader, held, Instant.EPOCH);

    assertThat(standby.mayTake(held, 0)).isFalse();
    assertThat(standby.mayTake(renewedByAWrongClock, 14 * SECOND)).isFalse();
    assertThat(standby.mayTake(renewedByAWrongClock, 29 * SECOND)).isFalse();
    assertThat(standby.mayTake(renewedByAWrongClock, 30 * SECOND)).isTrue();
  }

  @Test
  void leaseThatIsNewEmptyOrReleasedIsTakenAtOnce() {
    Lease released = new LeaseBuilder(held).editSpec().withHolderIdentity(null).endSpec().build();

    assertThat(standby.mayTake(null, 0)).isTrue();
    assertThat(standby.mayTake(new Lease(), 0)).isTrue();
    assertThat(standby.mayTake(held, 0)).isFalse();
    assertThat(standby.mayTake(released, 1)).isTrue();
  }

  @Test
  void holderOfADeletedLeaseIsWaitedFor() {
    assertThat(standby.mayTake(held, 0)).isFalse();
    assertThat(standby.mayTake(null, 15 * SECOND)).isFalse();
    assertThat(standby.mayTake(null, 16 * SECOND)).isTrue();
  }

  @Test
  void onlyTheNextProcessOfTheSamePodNeedNotWait() {
    LeaseCandidate restarted = in("operator-a", 15);
    Lease nameless = claimed(in(null, 15), null, Samples.NOW);

    assertThat(restarted.holds(held)).isFalse();
    assertThat(restarted.mayTake(held, 0)).isTrue();
    assertThat(in("operator", 15).mayTake(held, 0)).isFalse();
    assertThat(in(null, 15).mayTake(nameless, 0)).isFalse();
  }

  @Test
  void changeOfHolderIsCountedAndARenewalIsNot() {
    Lease renewed = claimed(leader, held, Samples.NOW.plusSeconds(1));

    assertThat(renewed.getSpec().getLeaseTransitions()).isZero();
    assertThat(claimed(standby, renewed, Samples.NOW).getSpec().getLeaseTransitions()).isOne();
  }

  private static LeaseCandidate in(@Nullable String pod, int leaseSeconds) {
    return new LeaseCandidate(Optional.ofNullable(pod), Duration.ofSeconds(leaseSeconds));
  }

  private static Lease claimed(LeaseCandidate by, @Nullable Lease before, Instant now) {
    return new LeaseBuilder().withSpec(by.claim(before, now)).build();
  }
}
