package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One job shows all of its containment, since each start takes long under emulation. */
@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestContainmentIT {
  private static final String PORT = "23500";
  private static final String RULES = "nft --stateless list ruleset 2>/dev/null";
  private static final String JOB =
      """
      for folder in /tmp /var/tmp /dev/shm; do
        head -c 50M /dev/zero > $folder/leftover && note wrote $folder
      done
      ipcmk --shmem 1M && note wrote IPC
      note "owner: $(cat /home/owner/drawing 2>&1)"
      note "own: $(ls -d /home/engineer/.profile)"
      dd if=/dev/zero of=/tmp/dump bs=16M count=32 oflag=direct
      start=$(date +%s%N)
      dd if=/tmp/dump of=/dev/null bs=16M iflag=direct && note read in $((($(date +%s%N) - start) / 1000000))
      note "$(cat "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/io.max")"
      """;

  @Test
  void jobIsKeptApartFromItsDesktopAndLeavesNothing(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    desktop.write("/home/owner/drawing", "private");
    desktop.run(
        """
        chmod 755 /home/owner
        echo none > /sys/block/vda/queue/scheduler
        iptables -A INPUT -p tcp --dport 4444 -j DROP
        systemd-run --unit=listener systemd-socket-activate --accept --listen=%s true
        """
            .formatted(PORT));
    String ownRules = desktop.run(RULES);
    site.fileServer().await(dial("engineer", desktop));

    GuestJob job = GuestJob.startOnDesktop(site, "contained", JOB);

    assertThat(job.notes())
        .contains("wrote /tmp", "wrote /var/tmp", "wrote /dev/shm", "wrote IPC")
        .contains("owner: cat: /home/owner/drawing: Permission denied")
        .contains("own: /home/engineer/.profile");
    assertDiskWasThrottled(job.notes());
    assertOnlyTheGangReachesMpi(site);
    assertThat(desktop.run(RULES)).contains(ownRules);

    desktop.run("runuser -u owner -- nightgrid-desktop pause 1h");
    try {
      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("OwnerReturned");
      assertThat(desktop.run("find /tmp /var /dev/shm -name leftover; sed 1d /proc/sysvipc/shm"))
          .isEmpty();
      assertThat(Long.parseLong(desktop.run("awk '/^Shmem:/ {print $2}' /proc/meminfo")))
          .isLessThan(40 * 1024);
      assertThat(desktop.run(RULES)).isEqualTo(ownRules);
    } finally {
      site.deleteJobs();
      desktop.run(
          "runuser -u owner -- nightgrid-desktop resume; iptables -F; systemctl stop listener");
    }
  }

  private static void assertDiskWasThrottled(List<String> notes) {
    assertThat(notes).anyMatch(line -> line.contains("rbps=250000000 wbps=250000000"));
    // At 250 MB a second, 512 MiB can't take less, however fast the machine is.
    assertThat(notes)
        .filteredOn(line -> line.startsWith("read in "))
        .map(line -> Long.parseLong(line.substring("read in ".length())))
        .singleElement()
        .matches(millis -> millis > 1900, "over 1.9 s");
  }

  private static void assertOnlyTheGangReachesMpi(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    assertThat(desktop.attempt(dial("engineer", desktop)).exitCode()).isZero();
    assertThat(desktop.attempt(dial("owner", desktop)).output()).contains("refused");
    assertThat(site.fileServer().attempt(dial("engineer", desktop)).output()).contains("refused");
    desktop.run("nft delete table inet nightgrid");
    desktop.await("nft list table inet nightgrid");
  }

  private static String dial(String user, DesktopGuest host) {
    return "setpriv --reuid=%s bash -c ': > /dev/tcp/%s/%s'".formatted(user, host.address(), PORT);
  }
}
