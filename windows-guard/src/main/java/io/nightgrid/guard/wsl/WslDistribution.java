package io.nightgrid.guard.wsl;

import static io.nightgrid.guard.wsl.WindowsPrograms.TIME_LIMIT;
import static io.nightgrid.guard.wsl.WindowsPrograms.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Nightgrid's distribution. WSL keeps distributions, settings and a virtual machine for each
 * account, so nothing here touches those of the desktop's owner.
 *
 * @param installed the folder with the root file system, and the site's files in {@code config}
 * @param profile the home of the guard's own account
 */
public record WslDistribution(WindowsPrograms programs, Path installed, Path profile) {
  private static final String NAME = "Nightgrid";

  /** With hostFileSystemAccess off, Windows serves no drive, even to the distribution's root. */
  private static final String SETTINGS =
      """
      [wsl2]
      networkingMode=%s
      hostFileSystemAccess=false
      guiApplications=false
      localhostForwarding=false
      swap=0
      vmIdleTimeout=1000
      """;

  public Path dataFolder() {
    return profile.resolve(NAME);
  }

  boolean hasFirewallRule(BooleanSupplier cancelled) {
    return programs.evaluatesToTrue(
        "(Get-NetFirewallHyperVRule -PolicyStore ActiveStore -Name Nightgrid).Enabled", cancelled);
  }

  /** Starts the virtual machine, and returns whether ranks on other hosts can reach it. */
  boolean boot(BooleanSupplier cancelled) throws IOException {
    // Mirroring opens Windows' loopback to jobs, and is useless unless the firewall admits ranks.
    boolean firewallOpen = hasFirewallRule(cancelled);
    Files.writeString(
        profile.resolve(".wslconfig"), SETTINGS.formatted(firewallOpen ? "mirrored" : "nat"));
    importOnce(cancelled);
    for (String name : List.of("agent.yaml", "join.json", "fstab")) {
      Path file = installed.resolve("config").resolve(name);
      if (Files.exists(file)) {
        run(
            commandInGuest("/bin/dd", "of=/etc/nightgrid/" + name).redirectInput(file.toFile()),
            TIME_LIMIT,
            cancelled);
      }
    }
    // WSL falls back to another mode where it can't mirror.
    return firewallOpen
        && run(commandInGuest("/bin/wslinfo", "--networking-mode"), TIME_LIMIT, cancelled)
            .lines()
            .anyMatch("mirrored"::equals);
  }

  Process startAgent() throws IOException {
    return commandInGuest("/usr/lib/nightgrid/bin/start-in-wsl").start();
  }

  /** Without {@code --force}, WSL would wait for a guest that hangs. */
  void shutDown() throws IOException {
    run(programs.wsl("--shutdown", "--force"), TIME_LIMIT, () -> false);
  }

  private void importOnce(BooleanSupplier cancelled) throws IOException {
    Path done = dataFolder().resolve("imported");
    if (Files.notExists(done)) {
      // The owner's return may have cut an earlier import short.
      WindowsPrograms.outputOrError(programs.wsl("--unregister", NAME), cancelled);
      Files.deleteIfExists(dataFolder().resolve("disk").resolve("ext4.vhdx"));
      String disk = dataFolder().resolve("disk").toString();
      String image = installed.resolve("rootfs.tar.gz").toString();
      run(
          programs.wsl("--import", NAME, disk, image, "--version", "2"),
          Duration.ofMinutes(20),
          cancelled);
      Files.createFile(done);
    }
  }

  private ProcessBuilder commandInGuest(String... command) {
    ProcessBuilder wsl =
        programs.wsl("--distribution", NAME, "--user", "root", "--cd", "/", "--exec");
    wsl.command().addAll(List.of(command));
    return wsl;
  }
}
