package io.nightgrid.cli.doctor;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.doctor.DoctorFinding.Level;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.util.List;
import java.util.Locale;

/** What each check found. A check that has passed has no findings. */
record DoctorReport(List<Result> checks) {
  record Result(String check, List<DoctorFinding> findings) {}

  ExitCode exitCode() {
    if (has(Level.PROBLEM)) {
      return ExitCode.REFUSED;
    }
    return has(Level.UNKNOWN) ? ExitCode.UNAVAILABLE : ExitCode.OK;
  }

  void print(TerminalWriter terminal) {
    for (Result result : checks) {
      if (result.findings().isEmpty()) {
        terminal.line("ok       " + result.check());
      }
      for (DoctorFinding finding : result.findings()) {
        String level = finding.level().name().toLowerCase(Locale.ROOT);
        terminal.line("%-8s %s: %s".formatted(level, result.check(), finding.message()));
        terminal.line("         " + finding.remedy());
        if (finding.command() != null) {
          terminal.line("           " + finding.command());
        }
      }
    }
  }

  private boolean has(Level level) {
    return checks.stream()
        .flatMap(result -> result.findings().stream())
        .anyMatch(finding -> finding.level() == level);
  }
}
