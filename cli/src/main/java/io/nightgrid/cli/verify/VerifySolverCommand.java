package io.nightgrid.cli.verify;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.submit.options.OptionValidator;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid verify-solver}. */
@Command(
    name = "verify-solver",
    description = {
      "Tests that a Solver's jobs survive a stop and a kill.",
      "Submits an input twice. One job runs straight through. The other is checkpointed, stopped,"
          + " resumed, killed and resumed again. Their results must agree. Use an input that runs"
          + " for about ten minutes, in a folder that all hosts see. You must be allowed to"
          + " delete pods in the namespace."
    },
    footer = {
      "  kubectl nightgrid verify-solver ls-dyna-r13 --input /proj/test/main.k -n crash",
      "  kubectl nightgrid verify-solver gromacs --input md.tpr --arg=-reprod",
      "  kubectl nightgrid verify-solver openfoam --input cavity/ --ranks 1"
    })
public final class VerifySolverCommand extends AbstractClusterVerb {
  @Parameters(paramLabel = "NAME", description = "The Solver.")
  private String solver = "";

  @Option(
      names = "--input",
      required = true,
      paramLabel = "INPUT",
      description = "The main file, or the folder of a case.")
  private Path input = Path.of("");

  @Option(names = "--ranks", description = "The ranks of each job. The default is 12.")
  private int ranks = 12;

  @Option(names = "--user", paramLabel = "ID", description = "The jobs' user. The default is you.")
  private @Nullable String user;

  @Option(names = "--group", paramLabel = "ID", description = "Their group. The default is yours.")
  private @Nullable String group;

  @Option(names = "--arg", paramLabel = "WORD", description = "An argument for the solver.")
  private List<String> args = new ArrayList<>();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "The time between checkpoints. The default is 30s.")
  private String every = "30s";

  @Option(
      names = "--compare",
      paramLabel = "FILE",
      description = "An output that must be identical, in place of the usual comparison.")
  private List<String> compared = new ArrayList<>();

  @Option(
      names = "--tolerance",
      paramLabel = "SHARE",
      description =
          "How far numbers in a text output may differ, as a share of its largest. The default is"
              + " 0.001, and no limit for LAMMPS.")
  private @Nullable Double tolerance;

  @Option(
      names = "--timeout",
      paramLabel = "MINUTES",
      description = "When to give up, time in the queue included. The default is 120.")
  private int minutes = 120;

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() throws InterruptedException {
    output.refuseNameFormat();
    String interval = OptionValidator.duration("--every", every);
    var submission = new ArrayList<>(List.of("--solver=" + solver, "--ranks=" + ranks));
    Stream.ofNullable(user).forEach(id -> submission.add("--user=" + id));
    Stream.ofNullable(group).forEach(id -> submission.add("--group=" + id));
    submission.addAll(List.of(input.toAbsolutePath().toString(), "--"));
    submission.addAll(args);
    Instant deadline = Instant.now().plus(Duration.ofMinutes(minutes));
    var plan = new VerificationPlan(solver, submission, interval, compared, tolerance, deadline);

    VerificationReport report =
        new SolverVerifier(plan, cluster.kubectl(), commandLine().getErr()).run();
    output.print(report, report::print);
    return report.ok() ? ExitCode.OK : ExitCode.REFUSED;
  }
}
