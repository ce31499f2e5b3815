package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.fixtures.Dist;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Lab;
import io.nightgrid.e2e.fixtures.LabHost;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import io.nightgrid.e2e.process.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The real dpkg, in a root folder of its own, with a stand-in for systemctl. */
@ExtendWith(SharedSite.class)
class PackageIT {
  private Path root;

  @Test
  void installedAgentRunsAJobAndAnUpgradeWaitsForItsEnd(Site site) {
    assumeTrue(new UnixSystem().getUid() == 0, "dpkg needs root");
    assumeTrue(Files.exists(Path.of("/usr/bin/dpkg")), "This machine has no dpkg");
    try (var lab = new Lab(site, "package")) {
      prepareRoot(lab);
      assertThat(dpkg("--install", Dist.deb())).contains("Put the join file at");
      assertThat(calls()).contains("enable").doesNotContain("restart");
      Path join = Disk.copy(lab.enroll("join.json"), root.resolve("etc/nightgrid/join.json"));
      LabHost host =
          lab.start(
              "lab-deb",
              command("agent"),
              Map.of("/joinFile", join.toString(), "/launcher", command("launcher").toString()));
      host.awaitNewStart();
      Disk.write(root.resolve("pid"), host.pid() + "\n");
      assertThat(ProcessHandle.of(host.pid()).orElseThrow().info().command())
          .contains(root + "/usr/lib/nightgrid/runtime/bin/java");
      assertThat(Program.run(command("desktop").toString(), "--help").orFail()).contains("pause");

      Job job =
          site.prepare("wait", "packaged")
              .with("/spec/ranks", 2)
              .with("/spec/runTime", "1m")
              .with("/spec/placement/hosts", "Desktops")
              .submit();
      assertThat(Job.nodesOf(job.awaitRunning(1))).containsExactly(host.name());
      upgradeWaitsFor(job, host);

      host.agent().stop();
      dpkg("--purge", "nightgrid-agent");
      assertThat(calls()).contains("stop");
      assertThat(root.resolve("usr/lib/nightgrid")).doesNotExist();
    }
  }

  private void upgradeWaitsFor(Job job, LabHost host) {
    Path config = root.resolve("etc/nightgrid/agent.yaml");
    String edited = Disk.read(config) + "labels: {site: north}\n";
    Disk.write(config, edited);
    var upgrade = CompletableFuture.supplyAsync(() -> dpkg("--install", Dist.deb()));
    Wait.until(
        "the upgrade has asked three times",
        () -> upgrade.isDone() || calls().split("MainPID").length > 3);
    assertThat(upgrade).isNotDone();
    assertThat(host.state("drain")).exists();

    job.letFinish();

    assertThat(job.awaitPhase("Succeeded").history()).hasSize(1);
    assertThat(upgrade.join()).contains("Waiting until no Nightgrid job");
    assertThat(calls()).contains("restart");
    assertThat(config).hasContent(edited);
  }

  private void prepareRoot(Lab lab) {
    root = Disk.openFolder(lab.folder().resolve("root"));
    for (String folder :
        List.of("var/lib/dpkg/updates", "var/lib/dpkg/info", "run/systemd/system", "stand-in")) {
      Disk.openFolder(root.resolve(folder));
    }
    Disk.write(root.resolve("var/lib/dpkg/status"), "");
    String systemctl =
        """
        #!/bin/sh
        echo "$*" >>"$DPKG_ROOT/calls"
        [ "$1" != show ] || cat "$DPKG_ROOT/pid"
        """;
    Disk.permit(Disk.write(root.resolve("stand-in/systemctl"), systemctl), "rwxr-xr-x");
  }

  private String dpkg(String action, Object target) {
    var dpkg =
        new ProcessBuilder(
            "dpkg",
            "--root=" + root,
            "--log=" + root.resolve("dpkg.log"),
            "--force-script-chrootless",
            "--force-depends",
            action,
            target.toString());
    dpkg.environment().put("PATH", root.resolve("stand-in") + ":/usr/sbin:/usr/bin:/sbin:/bin");
    return Program.run(dpkg, "").orFail();
  }

  private String calls() {
    return Disk.read(root.resolve("calls"));
  }

  private Path command(String name) {
    return root.resolve("usr/bin/nightgrid-" + name);
  }
}
