package io.nightgrid.cli.verify;

import io.nightgrid.cli.terminal.TerminalWriter;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a verification found. Scripts see these names.
 *
 * @param checks in order, up to the first that failed
 * @param suspects the fields of the Solver to correct
 */
record VerificationReport(String solver, boolean ok, List<Check> checks, List<String> suspects) {
  private static final Pattern SETTING =
      Pattern.compile("spec\\.((lsDyna|custom)(\\.\\w+)+|pinMachineType)");

  static VerificationReport of(String solver, List<Check> checks) {
    List<String> suspects =
        checks.stream().flatMap(check -> settingsIn(check.detail()).stream()).distinct().toList();
    return new VerificationReport(solver, checks.stream().allMatch(Check::ok), checks, suspects);
  }

  static List<String> settingsIn(String message) {
    return SETTING.matcher(message).results().map(MatchResult::group).toList();
  }

  void print(TerminalWriter terminal) {
    for (Check check : checks) {
      terminal.line("%-6s  %s".formatted(check.ok() ? "ok" : "FAILED", check.step()));
      check.detail().lines().forEach(line -> terminal.line("        " + line));
    }
    terminal.line("Solver %s is %s.".formatted(solver, ok ? "verified" : "not verified"));
    if (!suspects.isEmpty()) {
      terminal.line("Settings to check: " + String.join(", ", suspects));
    }
  }

  /** One step of the verification. */
  record Check(String step, boolean ok, String detail) {}
}
