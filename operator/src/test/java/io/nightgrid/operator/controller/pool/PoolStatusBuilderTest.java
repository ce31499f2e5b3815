package io.nightgrid.operator.controller.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolStatusBuilderTest {
  @Test
  void desktopsAreCountedByStateAndByReasonAndNoAgentCanAddAReason() {
    DesktopPool pool =
        Samples.read(
            "metadata: {name: studio, generation: 1}\nspec: {timeWindowName: nights}",
            DesktopPool.class);
    var desktops =
        Map.of(
            "ws-1", new SchedulingPlan.Desktop("studio", null, DesktopState.BUSY, null),
            "ws-2", new SchedulingPlan.Desktop("studio", null, DesktopState.SPARE, null),
            "ws-3",
                new SchedulingPlan.Desktop("studio", null, DesktopState.UNAVAILABLE, "OwnerActive"),
            "ws-4",
                new SchedulingPlan.Desktop(
                    "studio", null, DesktopState.UNAVAILABLE, "x".repeat(9999)),
            "ws-5", new SchedulingPlan.Desktop("studio", null, DesktopState.LOST, "NotReady"),
            "ws-6", new SchedulingPlan.Desktop("annex", null, DesktopState.IDLE, null));

    DesktopPoolStatus status =
        PoolStatusBuilder.of(
            pool, new SchedulingPlan(Map.of(), desktops, Map.of(), Instant.EPOCH), Instant.EPOCH);

    assertThat(List.of(status.desktops(), status.idle(), status.open(), status.busy()))
        .containsExactly(5, 2, 1, 1);
    assertThat(status.states())
        .isEqualTo(Map.of("Busy", 1, "Spare", 1, "Unavailable", 2, "Lost", 1));
    assertThat(status.excluded()).isEqualTo(Map.of("OwnerActive", 1, "Unknown", 1, "Lost", 1));
    assertThat(status.conditions()).allMatch(each -> each.reason().equals("NoWindow"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Tainted", "AgentOutdated"})
  void reasonThatTheOperatorGivesIsCountedAsSuch(String reason) {
    DesktopPool pool =
        Samples.read(
            "metadata: {name: studio, generation: 1}\nspec: {timeWindowName: nights}",
            DesktopPool.class);
    var unfit = new SchedulingPlan.Desktop("studio", null, DesktopState.UNAVAILABLE, reason);
    var plan = new SchedulingPlan(Map.of(), Map.of("ws-1", unfit), Map.of(), Instant.EPOCH);

    assertThat(PoolStatusBuilder.of(pool, plan, Instant.EPOCH).excluded())
        .isEqualTo(Map.of(reason, 1));
  }
}
