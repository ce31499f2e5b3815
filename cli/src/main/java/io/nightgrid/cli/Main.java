package io.nightgrid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.cli.check.CheckCommand;
import io.nightgrid.cli.enroll.EnrollCommand;
import io.nightgrid.cli.shell.Shell;
import io.nightgrid.cli.verify.VerifySolverCommand;
import io.nightgrid.cli.window.WindowCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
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
    footer = {"  kubectl nightgrid check main.k", "  kubectl nightgrid help check"},
    subcommands = {
      CheckCommand.class,
      WindowCommand.class,
      EnrollCommand.class,
      VerifySolverCommand.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Spares picocli its search for Groovy and for JDBC's types.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*");
    System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    return Shell.run(new Main(), out, err, args);
  }

  /** Goes around {@code System.out}, which would hide a failed write. */
  private static PrintWriter writer(FileDescriptor descriptor) {
    return new PrintWriter(new FileOutputStream(descriptor), true, UTF_8);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Nightgrid " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
