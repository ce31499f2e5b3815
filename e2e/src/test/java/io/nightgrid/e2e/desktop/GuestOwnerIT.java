package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ends a job at once, what lets it save first, and what leaves it alone. */
@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestOwnerIT {
  private static final String BUSY_LOOP = "sh -c 'while :; do :; done'";

  @Test
  void jobGoesOnBesideASystemJobButSavesAndLeavesForTheOwnersWork(GuestSite site) {
    GuestJob job = GuestJob.startOnDesktop(site, "beside", "");

    site.desktop().attempt("systemd-run --wait --unit=virus-scan timeout 30 " + BUSY_LOOP);

    assertThat(job.job().status().phase()).isEqualTo("Running");
    assertThat(job.job().history()).isEmpty();
    assertThat(job.notes()).containsExactly("started 1");

    site.desktop()
        .run("systemd-run --unit=render --uid=owner --slice=user-1000.slice " + BUSY_LOOP);
    try {
      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("OwnerBusy");
    } finally {
      site.desktop().run("systemctl stop render");
    }

    assertThat(job.notes()).contains("saved 1");
    assertThat(job.job().status().lastCheckpoint()).isNotNull();
  }

  @Test
  void jobSavesAndLeavesWhenTheDiskRunsLow(GuestSite site) {
    GuestJob job = GuestJob.startOnDesktop(site, "low-disk", "");

    site.desktop().run("fallocate -l $(($(df --output=avail / | tail -1) - 500000))K /var/large");
    try {
      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("LowDisk");
    } finally {
      site.desktop().run("rm /var/large");
    }

    assertThat(job.notes()).contains("saved 1");
  }

  @ParameterizedTest
  @CsvSource({"ssh-terminal, -tt", "ssh-command, -T"})
  void sshEndsTheJobAtOnce(String name, String terminalOption, GuestSite site) {
    ProcessSandbox sandbox = site.site().cluster().sandbox();
    String key = sandbox.folder().resolve(name).toString();
    ForegroundProcess.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).orFail();
    site.desktop()
        .write("/home/owner/.ssh/authorized_keys", UncheckedFiles.read(Path.of(key + ".pub")));
    GuestJob job = GuestJob.startOnDesktop(site, name, "");

    String ssh =
        "exec ssh -F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null $0 -i $1 $2 'sleep 600'";
    String owner = "owner@" + site.desktop().address();
    BackgroundProcess login = sandbox.start(name, "sh", "-c", ssh, terminalOption, key, owner);
    try {
      assertThat(job.job().awaitEndOf(1).reason()).isEqualTo("OwnerReturned");
    } finally {
      login.close();
      site.desktop().attempt("loginctl terminate-user owner");
    }

    assertThat(job.notes()).doesNotContain("saved 1");
  }

  @Test
  void jobThatOutgrowsItsMemoryIsKilledAndItsStatusSaysSo(GuestSite site) {
    GuestJob job =
        GuestJob.script(site, "memory", "dd if=/dev/zero of=/dev/null bs=2500M count=1")
            .onDesktop()
            .submit();

    PastAttempt killed = job.job().awaitEndOf(1);

    assertThat(killed.message()).containsIgnoringCase("memory");
    assertThat(killed.reason()).isIn("OutOfMemory", "LowMemory");
    assertThat(site.desktop().run("systemctl show -P NRestarts nightgrid-agent")).isEqualTo("0");
  }
}
