package io.nightgrid.cli.doctor;

import io.nightgrid.cli.doctor.Finding.Level;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Terminal;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** What each check found. A check that has passed has no findings. */
record Diagnosis(List<Result> checks) {
  record Result(String check, List<Finding> findings) {}

  /** Completes each finding's command, so that it acts on the cluster that was examined. */
  Diagnosis suggestingTo(Kubectl kubectl) {
    UnaryOperator<Finding> complete =
        finding ->
            finding.command() == null
                ? finding
                : finding.by(kubectl.inAnyNamespace().suggest(finding.command()));
    return new Diagnosis(
        checks.stream()
            .map(each -> new Result(each.check(), each.findings().stream().map(complete).toList()))
            .toList());
  }

  Exit exit() {
    if (has(Level.PROBLEM)) {
      return Exit.REFUSED;
    }
    return has(Level.UNKNOWN) ? Exit.UNAVAILABLE : Exit.OK;
  }

  void describe(Terminal terminal) {
    for (Result result : checks) {
      if (result.findings().isEmpty()) {
        terminal.line("ok       " + result.check());
      }
      for (Finding finding : result.findings()) {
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
