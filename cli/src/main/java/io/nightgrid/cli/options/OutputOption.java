package io.nightgrid.cli.options;

import static io.nightgrid.cli.command.CommandException.usage;

import io.nightgrid.cli.terminal.JsonYamlFormatter;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -o} option, as a mixin for each verb that prints a result. */
public final class OutputOption {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), wide, json or yaml; for jobs also name.")
  private Format format = Format.TEXT;

  @Spec private @Nullable CommandSpec spec;

  /** Prints the result as data, or has {@code asText} describe it for a person. */
  public void print(Object result, Consumer<TerminalWriter> asText) {
    var terminal = new TerminalWriter(Objects.requireNonNull(spec).commandLine().getOut());
    switch (format) {
      case TEXT, WIDE -> asText.accept(terminal);
      case JSON -> terminal.lines(JsonYamlFormatter.json(result).lines());
      case YAML -> terminal.lines(JsonYamlFormatter.yaml(result).lines());
      case NAME -> refuseNameFormat();
    }
  }

  /** A verb that acts, and prints no jobs, calls this first so that its result isn't lost. */
  public void refuseNameFormat() {
    if (format == Format.NAME) {
      throw usage("-o name is for commands that print jobs. Use json or yaml here.");
    }
  }

  public Format format() {
    return format;
  }

  public boolean isText() {
    return format == Format.TEXT || format == Format.WIDE;
  }

  public boolean wide() {
    return format == Format.WIDE;
  }

  /** The values of {@code -o}. */
  public enum Format {
    TEXT,
    WIDE,
    JSON,
    YAML,
    NAME
  }
}
