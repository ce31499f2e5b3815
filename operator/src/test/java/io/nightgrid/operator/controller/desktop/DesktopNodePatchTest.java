package io.nightgrid.operator.controller.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DesktopNodePatchTest {
  private static final Node OPEN =
      Samples.read(
          """
          metadata:
            resourceVersion: '7'
            labels:
              node-restriction.kubernetes.io/nightgrid-pool: studio
              node-restriction.kubernetes.io/nightgrid-opened: 'true'
            annotations: {nightgrid.io/policy: policy}
          spec: {}
          """,
          Node.class);

  @ParameterizedTest
  @ValueSource(strings = {"IDLE", "BUSY"})
  void nodeThatIsAsPlannedIsNotWritten(DesktopState state) {
    assertThat(
            DesktopNodePatch.toward(
                new SchedulingPlan.Desktop("studio", "policy", state, null), OPEN))
        .isEmpty();
  }

  @Test
  void desktopWithoutAPoolIsCordonedAndLosesItsPolicy() {
    assertThat(
            DesktopNodePatch.toward(
                    new SchedulingPlan.Desktop(null, null, DesktopState.CLOSED, null), OPEN)
                .orElseThrow())
        .contains(
            "\"resourceVersion\":\"7\"",
            "nightgrid-pool\":null",
            "policy\":null",
            "\"unschedulable\":true");
  }

  @Test
  void administratorsCordonOutlastsAnOlderPlanAndEndsWithTheWindow() {
    Node drained = OPEN.edit().editSpec().withUnschedulable(true).endSpec().build();

    assertThat(DesktopNodePatch.toward(planned(DesktopState.IDLE), drained)).isEmpty();
    assertThat(DesktopNodePatch.toward(planned(DesktopState.CORDONED), drained)).isEmpty();
    assertThat(DesktopNodePatch.toward(planned(DesktopState.CLOSED), drained).orElseThrow())
        .contains("nightgrid-opened\":null", "\"unschedulable\":true");
  }

  @Test
  void operatorsOwnCordonNeverLooksLikeAnAdministrators() {
    assertThat(DesktopNodePatch.toward(planned(DesktopState.CORDONED), OPEN).orElseThrow())
        .contains("nightgrid-opened\":null");
  }

  private static SchedulingPlan.Desktop planned(DesktopState state) {
    return new SchedulingPlan.Desktop("studio", "policy", state, null);
  }

  @Test
  void longestPoolNameFitsALabel() {
    assertThat(
            DesktopNodePatch.toward(
                    new SchedulingPlan.Desktop("p".repeat(253), "policy", DesktopState.IDLE, null),
                    OPEN)
                .orElseThrow())
        .containsPattern("nightgrid-pool\":\"[-a-z0-9]{63}\"");
  }
}
