package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.Host;
import io.nightgrid.e2e.cluster.HostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.Operator;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Wait;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class ClosingTimeIT {
  @Test
  void windowClosesByTheClock(Site site) {
    LocalCluster cluster = site.cluster();
    Instant closes = site.closeWindowIn(Operator.SLOT.plusSeconds(30));
    Job job =
        DesktopRun.prepare(site, "by-the-clock").with("/spec/checkpoint/every", "1h").submit();
    Attempt attempt = job.awaitRunning(1);
    assertThat(attempt.goneBy()).isEqualTo(closes.toString());

    Wait.until("the desktops are wiped", () -> cluster.desktops().stream().allMatch(Host::isClean));

    assertThat(Instant.now()).isBetween(Instant.parse(attempt.stopAt()), closes);
    PastAttempt first = job.awaitEndOf(1);
    assertThat(first.reason()).isEqualTo("WindowClosed");
    Wait.until("the desktops are cordoned", () -> cluster.openDesktops().isEmpty());
    DesktopRun.assertFinishesWithTheRightResult(site, job);
    PastAttempt second = job.awaitEndOf(2);
    assertThat(second.nodes()).containsExactly(HostSpec.DEDICATED);
    assertThat(second.resumedFrom()).isNotNull().isEqualTo(first.savedUpTo());
  }
}
