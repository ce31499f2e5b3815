package io.nightgrid.cli.command;

import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TtyPrintWriter;
import io.nightgrid.kubectl.KubectlException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Runs a command line. A verb is a {@code Callable<ExitCode>}; whatever it throws becomes a short
 * message and an exit code.
 */
public final class VerbRunner {
  private static final String DEBUG_VARIABLE = "NIGHTGRID_DEBUG";

  private VerbRunner() {}

  /** Returns the exit code of the verb that the arguments choose below the root command. */
  public static int run(
      Object root, VerbCatalog verbs, PrintWriter out, PrintWriter err, String... args) {
    int code = ExitCode.OK.code();
    if (VerbCatalog.asksForHelp(args)) {
      verbs.printHelp(root.getClass().getAnnotation(Command.class), out);
    } else {
      List<String> words = VerbCatalog.verbFirst(List.of(args));
      code = parser(root, verbs.neededFor(words), out, err).execute(words.toArray(new String[0]));
    }
    if (TtyPrintWriter.lostOutput(out)) {
      new TerminalWriter(err)
          .line("error: The output could not be written in full. Check where it goes.");
      code = ExitCode.UNAVAILABLE.code();
    }
    err.flush();
    return code;
  }

  private static CommandLine parser(
      Object root, List<Class<?>> verbs, PrintWriter out, PrintWriter err) {
    var commandLine = new CommandLine(root);
    verbs.forEach(commandLine::addSubcommand);
    // A setting reaches only the verbs that are there by then.
    commandLine
        .setOut(out)
        .setErr(err)
        .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
        // A file's name may start with @.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setExecutionStrategy(VerbRunner::execute)
        .setParameterExceptionHandler((e, given) -> reportUsageError(e, new TerminalWriter(err)));
    describeExitCodes(commandLine);
    return commandLine;
  }

  private static int execute(CommandLine.ParseResult parsed) {
    List<CommandLine> chain = parsed.asCommandLineList();
    CommandLine verb = chain.get(chain.size() - 1);
    Integer help = CommandLine.executeHelpRequest(parsed);
    if (help != null) {
      return help;
    }
    if (!(verb.getCommand() instanceof Callable<?> work)) {
      verb.usage(verb.getOut());
      return ExitCode.OK.code();
    }
    try {
      return ((ExitCode) work.call()).code();
    } catch (ParameterException e) {
      throw e;
    } catch (Exception | VirtualMachineError | LinkageError e) {
      return reportFailure(e, verb.getErr());
    }
  }

  private static void describeExitCodes(CommandLine command) {
    var meanings = new LinkedHashMap<String, String>();
    for (ExitCode exit : ExitCode.values()) {
      if (!exit.isJobOutcome() || command.getCommandSpec().findOption("--wait") != null) {
        meanings.put(String.valueOf(exit.code()), exit.meaning());
      }
    }
    var help = command.getCommandSpec().usageMessage();
    help.abbreviateSynopsis(true).exitCodeListHeading("%nExit codes:%n").exitCodeList(meanings);
    command.getSubcommands().values().forEach(VerbRunner::describeExitCodes);
  }

  private static int reportUsageError(ParameterException e, TerminalWriter err) {
    err.error(String.valueOf(e.getMessage()));
    if (e instanceof UnmatchedArgumentException unmatched) {
      UnknownWordHint.of(unmatched).ifPresent(err::line);
    }
    err.line("See: " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return ExitCode.USAGE.code();
  }

  private static int reportFailure(Throwable e, PrintWriter err) {
    var terminal = new TerminalWriter(err);
    if (System.getenv(DEBUG_VARIABLE) != null) {
      var trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      trace.toString().replace("\t", "  ").lines().forEach(terminal::line);
    }
    if (e instanceof CommandException expected) {
      terminal.error(String.valueOf(expected.getMessage()));
      return expected.exitCode().code();
    }
    if (e instanceof KubectlException failure) {
      terminal.error(String.valueOf(failure.getMessage()));
      return ExitCode.of(failure).code();
    }
    terminal.message("error: Nightgrid failed unexpectedly: " + e);
    terminal.line("Run it again with " + DEBUG_VARIABLE + "=1, and report what that prints.");
    return ExitCode.BUG.code();
  }
}
