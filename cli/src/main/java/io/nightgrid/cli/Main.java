package io.nightgrid.cli;

import io.nightgrid.cli.check.CheckCommand;
import io.nightgrid.cli.completion.CompleteCommand;
import io.nightgrid.cli.completion.CompletionCommand;
import io.nightgrid.cli.desktops.DesktopsCommand;
import io.nightgrid.cli.doctor.DoctorCommand;
import io.nightgrid.cli.enroll.EnrollCommand;
import io.nightgrid.cli.fetch.FetchCommand;
import io.nightgrid.cli.list.ListCommand;
import io.nightgrid.cli.logs.LogsCommand;
import io.nightgrid.cli.pools.PoolsCommand;
import io.nightgrid.cli.prune.PruneCommand;
import io.nightgrid.cli.queues.QueuesCommand;
import io.nightgrid.cli.report.ReportCommand;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Screen;
import io.nightgrid.cli.shell.Shell;
import io.nightgrid.cli.shell.Verbs;
import io.nightgrid.cli.steer.CancelCommand;
import io.nightgrid.cli.steer.ResumeCommand;
import io.nightgrid.cli.steer.RetryCommand;
import io.nightgrid.cli.steer.StopCommand;
import io.nightgrid.cli.steer.SuspendCommand;
import io.nightgrid.cli.steer.TopCommand;
import io.nightgrid.cli.submit.SubmitCommand;
import io.nightgrid.cli.verify.VerifySolverCommand;
import io.nightgrid.cli.why.WhyCommand;
import io.nightgrid.cli.window.WindowCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/**
 * The entry point of {@code kubectl nightgrid}. Each verb has a package of its own.
 *
 * <p>Every verb's command class is loaded at each start, so it holds only options and help, and
 * leaves the work and the libraries to other classes.
 */
@Command(
    name = "kubectl nightgrid",
    description = "Works with Nightgrid, which lends idle workstations to an HPC queue.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    optionListHeading = "%nOptions:%n",
    parameterListHeading = "%nArguments:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  kubectl nightgrid submit main.k",
      "  kubectl nightgrid list",
      "  kubectl nightgrid help submit"
    })
public final class Main implements Verbs.Root {
  static final Verbs VERBS =
      new Verbs(
          List.of(
              // From the deck to the results.
              CheckCommand.class,
              SubmitCommand.class,
              ListCommand.class,
              WhyCommand.class,
              LogsCommand.class,
              SuspendCommand.class,
              ResumeCommand.class,
              StopCommand.class,
              RetryCommand.class,
              CancelCommand.class,
              FetchCommand.class,
              PruneCommand.class),
          List.of(
              // The site's state.
              PoolsCommand.class,
              DesktopsCommand.class,
              QueuesCommand.class,
              ReportCommand.class,
              WindowCommand.class,
              TopCommand.class,
              // Setting it up.
              DoctorCommand.class,
              EnrollCommand.class,
              VerifySolverCommand.class),
          List.of(
              // For shells and other programs.
              CompletionCommand.class, CompleteCommand.class, CommandLine.HelpCommand.class));

  private Main() {}

  public static void main(String[] args) throws IOException {
    PrintWriter out = Screen.standardOutput();
    String page = HelpPages.askedFor(args);
    if (page != null) {
      System.exit((Screen.lostOutput(out.append(page)) ? Exit.UNAVAILABLE : Exit.OK).code());
    }
    // Spares picocli its search for Groovy and for JDBC's types.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*");
    System.exit(run(out, Screen.standardError(), args));
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    return Shell.run(new Main(), VERBS, out, err, args);
  }

  @Override
  public Verbs verbs() {
    return VERBS;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Nightgrid " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
