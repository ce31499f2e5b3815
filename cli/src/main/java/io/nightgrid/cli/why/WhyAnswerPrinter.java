package io.nightgrid.cli.why;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.LocalTimeFormatter;
import io.nightgrid.cli.terminal.AgeFormatter;
import io.nightgrid.cli.terminal.AnsiColor;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** Prints the operator's explanation of a job or a desktop as text. */
record WhyAnswerPrinter(TerminalWriter out) {
  void printJob(DynaJobView job, JobExplanation answer) {
    DynaJobStatus status = job.status();
    String early =
        job.reason().equals("EndedEarly")
            ? ", at %s%% of its end time".formatted(Objects.toString(status.percentDone(), ""))
            : "";
    out.message(
        "Job %s is %s%s. %s".formatted(job.name(), answer.phase(), early, answer.message()));
    if (status.problem() != null) {
      out.message(AnsiColor.YELLOW, status.problem());
    }
    if (status.whyNoCheckpoint() != null) {
      out.message(AnsiColor.YELLOW, "It can't be checkpointed: " + status.whyNoCheckpoint());
    }
    PastAttempt last = job.lastEndedAttempt().orElse(null);
    if (last != null && !job.hasEnded()) {
      out.message("Attempt %s ended: %s".formatted(last.number(), last.message()));
    }
    JobExplanation.QueuePosition place = answer.place();
    if (place != null) {
      String queue = place.queue() == null ? "" : " Its queue is " + place.queue() + ".";
      out.line("It is number %d of %d waiting.%s".formatted(place.number(), place.of(), queue));
    }
    requirements(answer);
    if (!answer.forecast().isEmpty()) {
      out.line("");
      Instant start = answer.earliestStart();
      out.line(
          "Earliest likely start: %s. %s"
              .formatted(start == null ? "unknown" : when(start), answer.forecast()));
    }
  }

  void printDesktop(String name, DesktopExplanation answer) {
    out.message(
        "Desktop %s is %s. %s"
            .formatted(name, answer.lent() ? "lent" : "not lent", answer.message()));
    out.line("");
    for (DesktopExplanation.Check check : answer.checks()) {
      out.line(
          check.passes() ? AnsiColor.PLAIN : AnsiColor.RED,
          (check.passes() ? "  ok   " : "  no   ") + check.text());
    }
    if (answer.nextOpening() != null) {
      out.line("");
      out.line("Its window next opens: " + when(answer.nextOpening()) + ".");
    }
  }

  private void requirements(JobExplanation answer) {
    if (answer.requirements().isEmpty()) {
      return;
    }
    out.line("");
    out.line("  HOSTS   RANKS");
    for (JobExplanation.Requirement each : answer.requirements()) {
      String line = "%7d %7d   %s".formatted(each.hosts(), each.ranks(), each.text());
      if (each.blocks()) {
        out.line(AnsiColor.RED, line + "   <- blocks: the job needs " + answer.ranks());
      } else {
        out.line(line);
      }
    }
  }

  private String when(Instant time) {
    Clock clock = LocalTimeFormatter.localClock();
    Duration ahead = Duration.between(clock.instant(), time);
    return ahead.toSeconds() < 1
        ? "now"
        : LocalTimeFormatter.upcoming(time, clock) + ", in " + AgeFormatter.of(ahead);
  }
}
