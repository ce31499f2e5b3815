package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Placement;
import io.nightgrid.protocol.order.GangOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContainerGangTest {
  private final Run run = new Run();

  @BeforeEach
  void placeOnKubelets() {
    Attempt attempt = run.place().state().activeAttempt().orElseThrow();
    var members = List.of(new GangOrder.Member("ws-0", "", 4), new GangOrder.Member("ws-1", "", 4));
    run.state = run.state.with(attempt.placed(attempt.placement().on(members)));
  }

  @Test
  void followersAreMadeOnceTheLeadersAddressIsStored() {
    assertThat(run.step().create()).containsExactly(0);
    pod(0, "", null);
    assertThat(run.step().create()).isEmpty();

    pod(0, "10.1.0.7", null);
    Step step = run.step();

    Placement stored = step.state().activeAttempt().orElseThrow().placement();
    assertThat(stored.leader().address()).isEqualTo("10.1.0.7");
    assertThat(step.create()).containsExactly(1);
  }

  @Test
  void placeThatIsTakenReleasesTheGangAndDoesNotCountAgainstTheJob() {
    pod(0, "10.1.0.7", null);
    pod(1, "", new GangPod.Setback(Ending.PODS_REFUSED, "No room."));
    assertThat(run.step().delete()).hasSize(2);

    run.pods.replaceAll((index, pod) -> pod.asGone());
    run.step();

    assertThat(run.ending()).isEqualTo(Ending.PODS_REFUSED);
    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
    assertThat(run.state.retry().fruitless()).isZero();
  }

  private void pod(int index, String address, GangPod.@Nullable Setback setback) {
    var seat = new GangPod.Seat("pod-" + index, 1, index, "ws-" + index);
    var container = new GangPod.Container(address, setback);
    run.pods.put(
        index, new GangPod(seat, GangPod.Stage.PENDING, false, false, null, "", null, container));
  }
}
