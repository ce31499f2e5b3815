package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.process.Poller;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A desktop that lacks something costs no job, says what it lacks, and comes back. */
@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestHostFaultsIT {

  @Test
  void jobMovesOnFromADesktopThatLacksItsMount(GuestSite site) {
    GuestJob later = GuestJob.script(site, "mounted", "").onDesktop().letFinish();
    site.desktop().run("systemctl stop proj.mount");
    try {
      assertMovesOn(GuestJob.script(site, "no-mount", "").letFinish());

      Poller.until("the Node says what it lacks", () -> faults(site).contains("/proj"));
      assertThat(site.site().cluster().operator().metrics())
          .containsPattern("(?mi)^nightgrid_hosts_faulty\\{.*folder.*} 1");
      assertThat(site.kubectl().attempt("", "nightgrid", "doctor").output())
          .containsPattern("(?s)ws-1.*/proj|/proj.*ws-1");
      later.submit();
      Poller.until(
          "a job for ws-1 alone waits", () -> "HostsFaulty".equals(later.job().status().reason()));
    } finally {
      site.desktop().run("systemctl start proj.mount");
    }

    later.awaitEnd();
    assertThat(later.job().status().phase()).isEqualTo("Succeeded");
  }

  @Test
  void jobMovesOnFromADesktopThatLacksItsSolver(GuestSite site) {
    site.desktop().run("mv /usr/bin/lmp /usr/bin/lmp.away");
    try {
      assertMovesOn(GuestJob.prepare(site, "no-solver", "print done\n"));
      Poller.until("the Node says what it lacks", () -> faults(site).contains("lammps"));
    } finally {
      site.desktop().run("mv /usr/bin/lmp.away /usr/bin/lmp");
    }
  }

  @Test
  void jobMovesOnFromADesktopWhoseLauncherIsBroken(GuestSite site) {
    String launcher = "/usr/lib/nightgrid/libexec/nightgrid-launcher";
    site.desktop().run("cp -a %s /root/launcher; truncate --size=1M %<s".formatted(launcher));
    try {
      assertMovesOn(GuestJob.script(site, "no-launcher", "").letFinish());
      Poller.until("the Node says what it lacks", () -> faults(site).contains("launcher"));
      assertThat(site.desktop().run("journalctl -u nightgrid-agent --priority=warning --since=-5m"))
          .contains("SetAside");
    } finally {
      site.desktop().run("cp -a /root/launcher " + launcher);
    }
  }

  @Test
  void jobThatCannotBeKilledIsRequeuedAndTheAgentStillRestarts(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    // A write that waits for the server can't be killed, whereas an open can.
    String writer =
        """
        [ "$NIGHTGRID_ATTEMPT" != 1 ] ||
          dd if=/dev/zero of="$NIGHTGRID_JOB_DIR.large" bs=4k oflag=sync 2>/dev/null &
        """;
    GuestJob job = GuestJob.script(site, "hung", writer).submit().awaitStart(1);
    assertThat(ExampleJob.nodesOf(job.job().awaitRunning(1))).containsExactly("ws-1");
    site.fileServer().await("test -s /srv/proj/crash/hung.large");

    desktop.run("iptables -I OUTPUT -p tcp --dport 2049 -j DROP");
    try {
      desktop.await("ps -u engineer -o stat=,comm= | grep '^D.* dd'");
      desktop.pressKey();

      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("OwnerReturned");
      assertThat(desktop.run("pgrep -u engineer dd")).isNotEmpty();
      job.letFinish().job().awaitPhase("Succeeded");
      site.awaitAvailability(desktop, "SetAside");
      assertThat(desktop.run("systemd-inhibit --list")).doesNotContain("Nightgrid");
      assertThat(desktop.run("nightgrid-desktop status")).contains("can't be cleared away");

      desktop.run("systemctl restart nightgrid-agent");
      desktop.await("nightgrid-desktop status | grep -i 'removed\\|cleared'");
      assertThat(desktop.run("journalctl -u nightgrid-agent")).doesNotContain("219/CGROUP");
    } finally {
      desktop.run("iptables -F");
    }

    site.awaitAvailability(desktop, "Idle");
    assertThat(desktop.run("ls -A /var/lib/nightgrid-scratch")).isEmpty();
  }

  private static void assertMovesOn(GuestJob job) {
    job.submit().awaitEnd();
    assertThat(job.job().history())
        .map(past -> past.nodes() + " " + past.reason())
        .containsExactly("[ws-1] HostFaulty", "[ws-2] Finished");
    assertThat(job.job().status().phase()).isEqualTo("Succeeded");
  }

  private static String faults(GuestSite site) {
    var annotations = site.site().cluster().node("ws-1").getMetadata().getAnnotations();
    return annotations.getOrDefault("nightgrid.io/faults", "");
  }
}
