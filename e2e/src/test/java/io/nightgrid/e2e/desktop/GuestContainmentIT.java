package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestContainmentIT {
  private static final String PORT = "23500";

  @Test
  void temporaryFilesAndSharedMemoryGoWithTheJobAndTheOwnersHomeIsOutOfSight(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    desktop.write("/home/owner/drawing", "private");
    desktop.run("chmod 755 /home/owner");
    GuestJob job =
        GuestJob.startOnDesktop(
            site,
            "leftovers",
            """
            for folder in /tmp /var/tmp /dev/shm; do
              head -c 50M /dev/zero > $folder/leftover && note wrote $folder
            done
            ipcmk --shmem 1M && note wrote IPC
            note "owner: $(cat /home/owner/drawing 2>&1)"
            note "own: $(ls -d /home/engineer/.profile)"
            """);
    assertThat(job.notes())
        .contains("wrote /tmp", "wrote /var/tmp", "wrote /dev/shm", "wrote IPC")
        .contains("owner: cat: /home/owner/drawing: Permission denied")
        .contains("own: /home/engineer/.profile");

    desktop.run("runuser -u owner -- nightgrid-desktop pause");
    try {
      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("OwnerReturned");
      assertThat(desktop.run("find /tmp /var /dev/shm -name leftover; sed 1d /proc/sysvipc/shm"))
          .isEmpty();
      assertThat(Long.parseLong(desktop.run("awk '/^Shmem:/ {print $2}' /proc/meminfo")))
          .isLessThan(40 * 1024);
    } finally {
      desktop.run("runuser -u owner -- nightgrid-desktop resume");
    }
  }

  @Test
  void mpisPortsAdmitOnlyTheGangAndTheDesktopsOwnRulesStay(GuestSite site) {
    DesktopGuest desktop = site.desktop();
    desktop.run("iptables -A INPUT -p tcp --dport 4444 -j DROP");
    String ownRules = desktop.run("nft --stateless list ruleset");
    desktop.run(
        "systemd-run --unit=listener systemd-socket-activate --accept --listen=%s true"
            .formatted(PORT));
    desktop.await(dial("engineer", desktop));
    try {
      assertThat(site.fileServer().attempt(dial("engineer", desktop)).exitCode()).isZero();
      GuestJob job = GuestJob.startOnDesktop(site, "ports", "");

      assertThat(desktop.attempt(dial("engineer", desktop)).exitCode()).isZero();
      assertThat(desktop.attempt(dial("owner", desktop)).output()).contains("refused");
      assertThat(site.fileServer().attempt(dial("engineer", desktop)).output()).contains("refused");
      assertThat(desktop.run("nft --stateless list ruleset")).contains(ownRules);

      desktop.run("nft delete table inet nightgrid");
      desktop.await("nft list table inet nightgrid");

      job.letFinish().job().awaitPhase("Succeeded");
      desktop.await("! nft list table inet nightgrid");
      assertThat(desktop.run("nft --stateless list ruleset")).isEqualTo(ownRules);
    } finally {
      desktop.run("iptables -F; systemctl stop listener");
    }
  }

  @Test
  void diskThatHasNoSchedulerIsThrottled(GuestSite site) {
    site.desktop().run("echo none > /sys/block/vda/queue/scheduler");
    GuestJob job =
        GuestJob.startOnDesktop(
            site,
            "disk",
            """
            start=$(date +%s%N)
            dd if=/dev/zero of=/tmp/dump bs=16M count=64 oflag=direct && note written
            note $((($(date +%s%N) - start) / 1000000))
            note "$(cat "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/io.max")"
            """);

    List<String> notes = job.notes();

    assertThat(notes.get(0)).isEqualTo("written");
    // At 250 MB a second, a gibibyte can't take less, however fast the machine is.
    assertThat(Long.parseLong(notes.get(1))).isGreaterThan(4000);
    assertThat(notes).anyMatch(line -> line.contains("rbps=250000000 wbps=250000000"));
  }

  private static String dial(String user, DesktopGuest host) {
    return "setpriv --reuid=%s bash -c ': > /dev/tcp/%s/%s'".formatted(user, host.address(), PORT);
  }
}
