package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.e2e.process.Poller;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestSleepIT {
  private static final String SUSPEND =
      "systemd-run --no-block systemctl suspend --ignore-inhibitors";

  @Test
  void suspendLetsTheJobSaveAndWakingCountsAsInput(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    GuestJob job = GuestJob.startOnDesktop(site, "suspended", "");
    assertThat(desktop.run("systemd-inhibit --list")).containsPattern("Nightgrid.* sleep .* block");

    desktop.run(SUSPEND);
    // The guest's clock measures a sleep in whole seconds.
    await().atMost(Duration.ofMinutes(3)).during(Duration.ofSeconds(3)).until(desktop::isAsleep);
    assertThat(job.notes()).contains("saved 1");
    desktop.pressPowerButtonToWake();

    desktop.awaitUp();
    desktop.await("journalctl -u nightgrid-agent | grep 'woken, which counts as input'");
    assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("HostSleeping");
  }

  @Test
  void desktopThatIsWantedWakesForTheOpeningAndOneThatIsNotHasNoAlarm(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    String hasAlarm = "systemctl is-active nightgrid-wake.timer";
    site.site().keepWindowClosed();
    GuestJob job = GuestJob.script(site, "wanted", "").onDesktop().letFinish().submit();
    site.site().openWindowIn(Duration.ofSeconds(100));
    desktop.await(hasAlarm);
    assertThat(site.fileServer().attempt(hasAlarm).exitCode()).isNotZero();

    desktop.run(SUSPEND);
    Poller.until("ws-1 sleeps", desktop::isAsleep);

    Poller.until("ws-1 has woken by itself", () -> !desktop.isAsleep());
    job.job().awaitPhase("Succeeded");
    assertThat(desktop.run("journalctl -u nightgrid-agent")).contains("woken by the agent's alarm");
  }
}
