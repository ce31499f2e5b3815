package io.nightgrid.cli.options;

import io.nightgrid.cli.terminal.TerminalWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A mixin with no options, which gives a verb its two outputs. */
@Command
public final class OutputStreamsMixin {
  @Spec private @Nullable CommandSpec spec;

  /** For the result, which a script may read. */
  public TerminalWriter out() {
    return new TerminalWriter(Objects.requireNonNull(spec).commandLine().getOut());
  }

  /** For progress, warnings and other messages. */
  public TerminalWriter err() {
    return new TerminalWriter(Objects.requireNonNull(spec).commandLine().getErr());
  }
}
