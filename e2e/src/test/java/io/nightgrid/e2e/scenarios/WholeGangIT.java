package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class WholeGangIT {
  @Test
  void nothingStartsOnElevenFreeRanksUntilTheTwelfthIsFree(ExampleSite site) {
    ExampleJob small = site.prepare("wait", "one-rank").with("/spec/ranks", 1).submit();
    small.awaitRunning(1);

    ExampleJob gang = site.prepare("wait", "twelve-ranks").submit();

    assertThat(gang.awaitWaiting("12").attempt()).isNull();
    assertThat(gang.pods()).isEmpty();
    gang.letFinish();
    small.letFinish();
    gang.awaitPhase("Succeeded");
    assertThat(gang.result("released.txt")).hasContent("Released in attempt 1.");
  }

  @Test
  void gangNeverSpansDesktopsAndDedicatedHosts(ExampleSite site) {
    site.openWindow();
    Poller.until("three desktops are open", () -> site.cluster().openDesktops().size() == 3);

    ExampleJob gang =
        DesktopImpactRun.prepare(site, "thirteen-ranks")
            .with("/spec/placement/hosts", "Any")
            .with("/spec/ranks", 13)
            .submit();

    assertThat(gang.awaitWaiting("13").attempt()).isNull();
    assertThat(gang.pods()).isEmpty();
  }
}
