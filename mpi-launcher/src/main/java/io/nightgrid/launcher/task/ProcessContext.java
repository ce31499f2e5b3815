package io.nightgrid.launcher.task;

import static io.nightgrid.common.ShellQuoter.quote;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a process inherits.
 *
 * @param umask in octal; null to leave it as it is
 */
public record ProcessContext(
    Map<String, String> variables,
    String directory,
    @Nullable String umask,
    ResourceLimits limits) {

  /** Shells refuse to set some variables, and dash drops those that hold bash's functions. */
  private static final Pattern EXPORTABLE =
      Pattern.compile(
          "(?!(BASHOPTS|BASH_VERSINFO|SHELLOPTS|E?UID|PPID|OPTIND)$)[A-Za-z_][A-Za-z0-9_]*");

  public ProcessContext {
    variables = Map.copyOf(variables);
  }

  /**
   * Returns a script for {@code /bin/sh} that starts a command in this context. Values are exported
   * where they can be, since anybody on the host may read a command line.
   *
   * @param command shell words, whose first has no equals sign
   */
  public String script(String command) throws IOException {
    var text = new StringBuilder("cd " + quote(directory) + " || exit\n");
    if (umask != null) {
      text.append("umask ").append(quote(umask)).append('\n');
    }
    text.append(limits.command());
    var others = new StringBuilder();
    new TreeMap<>(variables)
        .forEach(
            (name, value) -> {
              if (EXPORTABLE.matcher(name).matches()) {
                text.append("export ").append(name).append('=').append(quote(value)).append('\n');
              } else {
                others.append(quote(name + "=" + value)).append(' ');
              }
            });
    return text + "exec " + systemProgram("env") + " -- " + others + command + "\n";
  }

  /** Returns a shell word for one of the system's programs, whatever {@code PATH} the job has. */
  public static String systemProgram(String name) {
    return "\"$(command -pv %1$s || echo %1$s)\"".formatted(name);
  }

  @Override
  public String toString() {
    return "ProcessContext[hidden]";
  }
}
