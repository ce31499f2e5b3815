package io.nightgrid.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One run of the command in this JVM, and what it printed. */
public record CommandResult(int exit, String out, String err) {
  public static CommandResult of(Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words = Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
    int exit = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new CommandResult(exit, out.toString(), err.toString());
  }
}
