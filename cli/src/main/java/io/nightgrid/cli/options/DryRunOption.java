package io.nightgrid.cli.options;

import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The {@code --dry-run} option, as a mixin. */
public final class DryRunOption {
  @Option(
      names = "--dry-run",
      arity = "0..1",
      paramLabel = "WHERE",
      preprocessor = OnlyAfterEquals.class,
      description =
          "Change nothing. WHERE is client (the default), or server to have the cluster check it.")
  private Mode mode = Mode.NONE;

  public Mode mode() {
    return mode;
  }

  /** How far a request goes. */
  public enum Mode {
    NONE(""),
    CLIENT(" (dry run)"),
    SERVER(" (server dry run)");

    private final String suffix;

    Mode(String suffix) {
      this.suffix = suffix;
    }

    /** Returns what kubectl adds to "created" and the like. */
    public String suffix() {
      return suffix;
    }

    /** Returns the option as kubectl takes it. */
    public String argument() {
      return "--dry-run=" + name().toLowerCase(Locale.ROOT);
    }
  }

  /** As in kubectl, the word after a bare {@code --dry-run} is not its value. */
  static final class OnlyAfterEquals implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        words.push(Mode.CLIENT.name());
      }
      return false;
    }
  }
}
