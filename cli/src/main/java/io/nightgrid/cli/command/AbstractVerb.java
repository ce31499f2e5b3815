package io.nightgrid.cli.command;

import io.nightgrid.cli.terminal.TerminalWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base of every verb's command class. */
public abstract class AbstractVerb implements Callable<ExitCode> {
  @Spec private @Nullable CommandSpec spec;

  protected CommandLine commandLine() {
    return Objects.requireNonNull(spec).commandLine();
  }

  /** For the result, which a script may read. */
  protected TerminalWriter out() {
    return new TerminalWriter(commandLine().getOut());
  }

  /** For progress, warnings and other messages. */
  protected TerminalWriter err() {
    return new TerminalWriter(commandLine().getErr());
  }
}
