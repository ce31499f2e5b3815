package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.GangPlacement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContainerGangTest {
  private final JobFixture job = new JobFixture();

  @BeforeEach
  void placeOnKubelets() {
    ActiveAttempt attempt = job.place().state().activeAttempt().orElseThrow();
    var members = List.of(new GangOrder.Member("ws-0", "", 4), new GangOrder.Member("ws-1", "", 4));
    job.state = job.state.with(attempt.withPlacement(attempt.placement().withMembers(members)));
  }

  @Test
  void followersAreMadeOnceTheLeadersAddressIsStored() {
    assertThat(job.step().create()).containsExactly(0);
    pod(0, "", null);
    assertThat(job.step().create()).isEmpty();

    pod(0, "10.1.0.7", null);
    LifecycleStep step = job.step();

    GangPlacement stored = step.state().activeAttempt().orElseThrow().placement();
    assertThat(stored.leader().address()).isEqualTo("10.1.0.7");
    assertThat(step.create()).containsExactly(1);
  }

  @Test
  void placeThatIsTakenReleasesTheGangAndDoesNotCountAgainstTheJob() {
    pod(0, "10.1.0.7", null);
    pod(1, "", new ObservedGangPod.Disruption(TerminationReason.PODS_REFUSED, "No room."));
    assertThat(job.step().delete()).hasSize(2);

    job.pods.replaceAll((index, pod) -> pod.asGone());
    job.step();

    assertThat(job.terminationReason()).isEqualTo(TerminationReason.PODS_REFUSED);
    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);
    assertThat(job.state.retry().fruitlessAttempts()).isZero();
  }

  private void pod(int index, String address, ObservedGangPod.@Nullable Disruption disruption) {
    var id = new ObservedGangPod.Identity("pod-" + index, 1, index, "ws-" + index);
    var container = new ObservedGangPod.Container(address, disruption);
    job.pods.put(
        index,
        new ObservedGangPod(
            id, ObservedGangPod.Phase.PENDING, false, false, null, "", null, container));
  }
}
