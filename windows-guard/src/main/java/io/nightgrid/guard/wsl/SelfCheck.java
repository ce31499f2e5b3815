package io.nightgrid.guard.wsl;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One thing that lending needs of Windows, and how to mend it. */
public record SelfCheck(String name, boolean passed, String remedy) {
  private static final Pattern VERSION = Pattern.compile("\\A[^\\n\\d]*(\\d{1,4})\\.(\\d{1,4})\\.");

  /** Hyper-V alone has the service too, but not the network driver that WSL needs. */
  private static final String HAS_VIRTUAL_MACHINE_PLATFORM =
      "(Get-CimInstance Win32_ComputerSystem).HypervisorPresent -and (Get-Service vmcompute)"
          + " -and (Test-Path HKLM:/SYSTEM/CurrentControlSet/Services/vfpext)";

  /** Takes whether other hosts could reach the virtual machine when it last ran. */
  public static List<SelfCheck> runAll(WslDistribution wsl, boolean reachable) {
    WindowsPrograms programs = wsl.programs();
    return List.of(
        new SelfCheck(
            "Virtualization",
            programs.evaluatesToTrue(HAS_VIRTUAL_MACHINE_PLATFORM, () -> false),
            "Turn it on in the firmware, run \"wsl --install --no-distribution\", and restart."),
        new SelfCheck(
            "WSL 2.6 or later",
            isRecentWsl(WindowsPrograms.outputOrError(programs.wsl("--version"), () -> false)),
            "Run \"wsl --update\", or install WSL's MSI package."),
        new SelfCheck(
            "Firewall rule",
            wsl.hasFirewallRule(() -> false),
            "Jobs of several hosts need it. Run \"%s\" with the site's network."
                .formatted(wsl.installed().resolve("open-firewall.cmd"))),
        new SelfCheck(
            "Mirrored networking",
            reachable,
            "Jobs of several hosts need it. It is tried when the virtual machine next starts with the firewall rule, and needs Windows 11 22H2."));
  }

  /** The words of {@code wsl --version} are translated, but its first line has the number. */
  static boolean isRecentWsl(String output) {
    Matcher version = VERSION.matcher(output);
    return version.find()
        && Integer.parseInt(version.group(1)) * 10_000 + Integer.parseInt(version.group(2))
            >= 20_006;
  }

  public String line() {
    return passed ? "ok       %s\n".formatted(name) : "MISSING  %s. %s\n".formatted(name, remedy);
  }
}
