package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.PastAttempt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestPackageIT {
  private static final String REINSTALL = "apt-get install --yes --reinstall " + GuestSite.PACKAGE;

  @Test
  void shippedUnitIsHardenedAndStopsBeforeNetworkMounts(GuestSite site) {
    DesktopGuest desktop = site.desktop();

    assertThat(desktop.run("systemctl show -P DropInPaths nightgrid-agent")).isEmpty();
    assertThat(desktop.run("systemd-analyze security nightgrid-agent | tail -1"))
        .containsPattern("service: ([0-5]\\.\\d|6\\.[0-3])");
    assertThat(desktop.run("systemctl show -P After nightgrid-agent").split(" "))
        .contains("proj.mount");
    assertThat(
            desktop.run(
                "busctl get-property org.freedesktop.login1 /org/freedesktop/login1"
                    + " org.freedesktop.login1.Manager InhibitDelayMaxUSec"))
        .isEqualTo("t 60000000");
    assertThat(site.guests())
        .map(guest -> guest.run("journalctl -u nightgrid-agent"))
        .noneMatch(journal -> journal.matches("(?s).*nodes .ws-.. is forbidden.*"));
  }

  @Test
  void upgradeWaitsForTheRunningJobAndKeepsTheIdentity(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    String identity = desktop.run("sha256sum /var/lib/nightgrid/pki/client.pem");
    GuestJob job = GuestJob.startOnDesktop(site, "upgrade", "");

    var upgrade = CompletableFuture.supplyAsync(() -> desktop.run(REINSTALL));
    site.awaitAvailability(desktop, "Draining");
    job.letFinish().job().awaitPhase("Succeeded");

    assertThat(upgrade.join()).contains("Waiting until no Nightgrid job runs here");
    assertThat(job.job().history()).map(PastAttempt::reason).containsExactly("Finished");
    site.awaitAvailability(desktop, "Idle");
    assertThat(desktop.run("sha256sum /var/lib/nightgrid/pki/client.pem")).isEqualTo(identity);
  }

  @Test
  void failedStartDoesNotFailAptAndAPurgeLeavesNothing(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    String dropIn = "/run/systemd/system/nightgrid-agent.service.d";
    desktop.write(dropIn + "/fail.conf", "[Service]\nExecStartPre=/bin/false\n");
    try {
      assertThat(desktop.run(REINSTALL)).contains("the agent didn't start");
      desktop.run("rm -r " + dropIn + "; apt-get purge --yes nightgrid-agent");

      String leftovers =
          """
          find / /run /sys/fs/cgroup -xdev -iname '*nightgrid*' ! -path '/root/*'
          nft list tables | grep nightgrid || :
          systemctl list-units --all --no-legend 'nightgrid*'
          """;
      assertThat(desktop.run(leftovers)).isEmpty();
    } finally {
      site.kubectl().run("delete", "node", desktop.name());
      site.install(desktop);
    }
  }
}
