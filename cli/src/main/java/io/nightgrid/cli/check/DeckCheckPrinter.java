package io.nightgrid.cli.check;

import io.nightgrid.cli.check.DeckCheckReport.Finding;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.math.BigDecimal;
import java.nio.file.Path;

/**
 * A report as a person reads it. Problems come last, where a long list of includes leaves them in
 * view.
 */
record DeckCheckPrinter(DeckCheckReport report, TerminalWriter terminal) {
  void print() {
    if (report.deck() != null) {
      fact("Deck", report.deck());
    }
    if (report.pfile() != null) {
      fact("Pfile", report.pfile());
    }
    fact("Restart dumps", report.dumpsDisabled() ? "turned off" : qualifyIfIncomplete("allowed"));
    if (report.deck() != null) {
      deckFacts();
    }
    report.problems().forEach(this::problem);
    terminal.line("");
    terminal.line(count(Finding.ERROR) + ", " + count(Finding.WARNING) + ".");
  }

  private void deckFacts() {
    fact(
        "Running restart",
        report.runningRestart() ? runningRestart() : qualifyIfIncomplete("not asked for"));
    Double time = report.terminationTime();
    fact(
        "Termination time",
        time == null ? "unknown" : BigDecimal.valueOf(time).stripTrailingZeros().toPlainString());
    if (!report.otherTerminationCriteria().isEmpty()) {
      fact("May end sooner by", String.join(", ", report.otherTerminationCriteria()));
    }
    if (report.jobId() != null) {
      fact("Job id", report.jobId());
    }
    fact("Includes", String.valueOf(report.includes().size()));
    for (DeckCheckReport.IncludedFile include : report.includes()) {
      terminal.line(
          "  ".repeat(include.depth()) + include.name() + (include.found() ? "" : "  (not found)"));
    }
  }

  private String runningRestart() {
    if (report.runningRestartCycles() == null || report.runningRestartFiles() == null) {
      return "asked for, with unknown settings";
    }
    return "every %s cycles, NR=%s"
        .formatted(report.runningRestartCycles(), report.runningRestartFiles());
  }

  private String qualifyIfIncomplete(String finding) {
    return report.complete() ? finding : finding + ", as far as the deck could be read";
  }

  private void fact(String label, String value) {
    terminal.line("%-19s%s".formatted(label + ":", value));
  }

  /** Starts as a compiler's message does, so that editors can jump to the line. */
  private void problem(Finding problem) {
    String here = Path.of("").toAbsolutePath() + "/";
    String name = problem.file().substring(problem.file().startsWith(here) ? here.length() : 0);
    String line = problem.line() == null ? "" : ":" + problem.line();
    terminal.line("");
    terminal.line("%s%s: %s: %s".formatted(name, line, problem.severity(), problem.cause()));
    terminal.line("  " + problem.remedy());
  }

  private String count(String severity) {
    long count =
        report.problems().stream().filter(each -> each.severity().equals(severity)).count();
    return count + " " + severity + (count == 1 ? "" : "s");
  }
}
