package io.nightgrid.cli.why;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid why}. */
@Command(
    name = "why",
    description = {
      "Says why a job waits, or why a desktop isn't lent.",
      "For a job: its place in the queue, how many hosts pass each requirement, down to the one"
          + " that blocks, and the earliest likely start. The question is an annotation, so you"
          + " need the right to change the job, or the desktop's Node."
    },
    footer = {
      "  kubectl nightgrid why front-offset",
      "  kubectl nightgrid why front-offset -o json | jq .earliestStart",
      "  kubectl nightgrid why --desktop ws-0412"
    })
public final class WhyCommand extends AbstractClusterVerb {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job, or a sweep.")
  private @Nullable String job;

  @Option(names = "--desktop", paramLabel = "NODE", description = "A desktop, in place of a job.")
  private @Nullable String desktop;

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() throws InterruptedException {
    var why = new WhyAction(new WhyAnnotationClient(cluster.kubectl(), TIMEOUT), output);
    if (job != null && desktop == null) {
      why.explainJob(job);
    } else if (desktop != null && job == null) {
      why.explainDesktop(desktop);
    } else {
      throw CommandException.usage("Name either a job, or a desktop with --desktop.");
    }
    return ExitCode.OK;
  }
}
