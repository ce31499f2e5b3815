package io.nightgrid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/**
 * Each verb's help, which the build lays out and puts in the jar. Having picocli do that on demand
 * takes several times as long as starting the JVM, and class-data sharing can't hold its classes.
 */
public final class PrebuiltHelp {
  private PrebuiltHelp() {}

  /** Writes the pages below the given root of a class path. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0], "help"));
    for (Class<?> type : Main.VERBS.all()) {
      String verb = type.getAnnotation(Command.class).name();
      var page = new StringWriter();
      if (Main.run(new PrintWriter(page), new PrintWriter(page), verb, "--help") != 0) {
        throw new IllegalStateException("The help of " + verb + " failed: " + page);
      }
      Files.writeString(folder.resolve(verb + ".txt"), page.toString());
    }
  }

  /** Returns the page, if the command line asks for one verb's help and nothing else. */
  static @Nullable String pageFor(String... args) throws IOException {
    boolean asked =
        args.length == 2
            && (args[0].equals("help") || args[1].equals("--help") || args[1].equals("-h"));
    if (!asked) {
      return null;
    }
    String verb = args[args[0].equals("help") ? 1 : 0];
    try (InputStream page = PrebuiltHelp.class.getResourceAsStream("/help/" + verb + ".txt")) {
      return page == null ? null : new String(page.readAllBytes(), UTF_8);
    }
  }
}
