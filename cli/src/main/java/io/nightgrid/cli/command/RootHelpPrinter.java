package io.nightgrid.cli.command;

import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;

/**
 * The root command's help. It is written straight from the annotations, because having picocli
 * model every verb's options takes several times as long as starting the JVM.
 */
final class RootHelpPrinter {
  private static final List<String> REQUESTS = List.of("-h", "--help", "help");
  private static final int NAME_WIDTH = 17;

  private RootHelpPrinter() {}

  static boolean isRequested(String... args) {
    return args.length == 0 || (args.length == 1 && REQUESTS.contains(args[0]));
  }

  static void print(Command root, VerbCatalog verbs, PrintWriter out) {
    out.println(String.join(" ", "Usage:", root.name(), "COMMAND [ARGUMENT...]"));
    out.println(root.description()[0]);
    section(out, "Commands for engineers:", verbs.forEngineers());
    section(out, "Commands for administrators:", verbs.forAdministrators());
    section(out, "Other commands:", verbs.others());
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
        row(out, verb.name(), VerbCatalog.summary(verb));
      }
    }
  }

  private static void row(PrintWriter out, String name, String meaning) {
    out.append("  ")
        .append(name)
        .append(" ".repeat(Math.max(1, NAME_WIDTH - name.length())))
        .println(meaning);
  }
}
