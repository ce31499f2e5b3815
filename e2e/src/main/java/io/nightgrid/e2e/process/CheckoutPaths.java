package io.nightgrid.e2e.process;

import java.nio.file.Path;

/** Where things are in the checkout: the working directory, unless a test run names another. */
public final class CheckoutPaths {
  private static final Path ROOT =
      Path.of(System.getProperty("nightgrid.checkout", "")).toAbsolutePath();

  private CheckoutPaths() {}

  public static Path file(String name) {
    return ROOT.resolve(name);
  }

  /** Returns a program that set-up installed. */
  public static String tool(String name) {
    return file(".tools/bin/" + name).toString();
  }

  /** Returns a command that the build made. */
  public static Path command(String name) {
    return file("bin/" + name);
  }

  /** Returns a PATH on which the build's commands and the installed programs come first. */
  public static String searchPath() {
    return String.join(":", file("bin").toString(), tool(""), System.getenv("PATH"));
  }
}
