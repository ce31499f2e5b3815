package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class ClosingTimeIT {
  @Test
  void windowClosesByTheClock(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    Instant closes = site.closeWindowIn(LocalOperator.SLOT.plusSeconds(30));
    ExampleJob job =
        DesktopImpactRun.prepare(site, "by-the-clock")
            .with("/spec/checkpoint/every", "1h")
            .submit();
    Attempt attempt = job.awaitRunning(1);
    assertThat(attempt.goneBy()).isEqualTo(closes.toString());

    Poller.until(
        "the desktops are wiped", () -> cluster.desktops().stream().allMatch(AgentHost::isClean));

    assertThat(Instant.now()).isBetween(Instant.parse(attempt.stopAt()), closes);
    PastAttempt first = job.awaitEndOf(1);
    assertThat(first.reason()).isEqualTo("WindowClosed");
    Poller.until("the desktops are cordoned", () -> cluster.openDesktops().isEmpty());
    DesktopImpactRun.assertFinishesWithTheRightResult(site, job);
    PastAttempt second = job.awaitEndOf(2);
    assertThat(second.nodes()).containsExactly(AgentHostSpec.DEDICATED);
    assertThat(second.resumedFrom()).isNotNull().isEqualTo(first.savedUpTo());
  }
}
