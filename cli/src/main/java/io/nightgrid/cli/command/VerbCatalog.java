package io.nightgrid.cli.command;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;

/** The command classes, in the order and under the headings of the help. */
public record VerbCatalog(
    List<Class<?>> forEngineers, List<Class<?>> forAdministrators, List<Class<?>> others) {
  private static final List<String> HELP_REQUESTS = List.of("-h", "--help", "help");
  private static final int NAME_WIDTH = 17;
  private static final List<String> CLUSTER_OPTIONS =
      List.of("-n", "--namespace", "--context", "--kubeconfig");

  public List<Class<?>> all() {
    var all = new ArrayList<>(forEngineers);
    all.addAll(forAdministrators);
    all.addAll(others);
    return all;
  }

  public @Nullable Class<?> named(String name) {
    for (Class<?> type : all()) {
      if (type.getAnnotation(Command.class).name().equals(name)) {
        return type;
      }
    }
    return null;
  }

  public static String summary(Command verb) {
    return verb.helpCommand() ? "Shows a command's options and examples." : verb.description()[0];
  }

  /** Moves cluster options from before the verb to just behind it, since kubectl takes both. */
  public static List<String> verbFirst(List<String> words) {
    int verb = 0;
    while (verb < words.size() && CLUSTER_OPTIONS.contains(words.get(verb).split("=", 2)[0])) {
      verb += words.get(verb).contains("=") ? 1 : 2;
    }
    var ordered = new ArrayList<>(words);
    if (verb < words.size()) {
      ordered.add(0, ordered.remove(verb));
    }
    return ordered;
  }

  /**
   * Returns the verb that a command line names, or all if it names none. Modeling a verb's options
   * is the slowest part of a start.
   */
  List<Class<?>> neededFor(List<String> words) {
    boolean help = words.size() > 1 && words.get(0).equals("help");
    Class<?> verb = words.isEmpty() ? null : named(words.get(help ? 1 : 0));
    if (verb == null || verb == HelpCommand.class) {
      return all();
    }
    return help ? List.of(verb, HelpCommand.class) : List.of(verb);
  }

  static boolean asksForHelp(String... args) {
    return args.length == 0 || (args.length == 1 && HELP_REQUESTS.contains(args[0]));
  }

  /**
   * Prints the root command's help straight from the annotations, because having picocli model
   * every verb's options takes several times as long as starting the JVM.
   */
  void printHelp(Command root, PrintWriter out) {
    out.println(String.join(" ", "Usage:", root.name(), "COMMAND [ARGUMENT...]"));
    out.println(root.description()[0]);
    section(out, "Commands for engineers:", forEngineers);
    section(out, "Commands for administrators:", forAdministrators);
    section(out, "Other commands:", others);
    out.println("\nOptions:");
    row(out, "-h, --help", "Shows this help.");
    row(out, "-V, --version", "Shows the version.");
    out.println("\nExamples:");
    out.println(String.join("\n", root.footer()));
  }

  private static void section(PrintWriter out, String title, List<Class<?>> verbs) {
    out.println();
    out.println(title);
    for (Class<?> type : verbs) {
      Command verb = type.getAnnotation(Command.class);
      if (!verb.hidden()) {
        row(out, verb.name(), summary(verb));
      }
    }
  }

  private static void row(PrintWriter out, String name, String meaning) {
    String gap = " ".repeat(Math.max(1, NAME_WIDTH - name.length()));
    out.append("  ").append(name).append(gap).println(meaning);
  }

  /** The root command, through which a verb can learn of the others. */
  public interface Root {
    VerbCatalog verbs();
  }
}
