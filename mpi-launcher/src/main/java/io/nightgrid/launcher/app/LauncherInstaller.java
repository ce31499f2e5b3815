package io.nightgrid.launcher.app;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.joining;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.protocol.metadata.PodContract;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Copies this launcher, with the Java runtime that it runs on, to a folder. A pod's init container
 * does that, so that a solver's image needs nothing of Nightgrid's, and no Java.
 */
final class LauncherInstaller {
  /** The parts of a runtime that no running program reads. */
  private static final Set<String> UNUSED =
      Set.of("jmods", "include", "man", "docs", "legal", "src.zip", "ct.sym");

  /** Java reads file names in the locale's encoding, which a container leaves at ASCII. */
  private static final String SCRIPT =
      """
      #!/bin/sh
      export LC_ALL=C.UTF-8
      exec %s "$@"
      """;

  private LauncherInstaller() {}

  /** May be called again, because an init container may be restarted. */
  static void install(Path folder) throws IOException {
    Path runtime = folder.resolve("java");
    copy(Path.of(System.getProperty("java.home")), runtime, UNUSED);

    var classPath = new ArrayList<Path>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path copy = folder.resolve("class-path-" + classPath.size());
      copy(Path.of(entry), copy, Set.of());
      classPath.add(copy);
    }

    var command = new ArrayList<>(List.of(runtime.resolve("bin/java").toString()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-cp");
    command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    command.add(Main.class.getName());
    Path script = folder.resolve(PodContract.INSTALLED_COMMAND);
    Files.writeString(script, SCRIPT.formatted(ShellQuoter.join(command)));
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Follows links, since a distribution keeps a runtime's settings and certificates in /etc. */
  private static void copy(Path from, Path to, Set<String> skipped) throws IOException {
    if (Files.isRegularFile(from)) {
      Files.copy(from, to, REPLACE_EXISTING);
    } else if (Files.isDirectory(from)) {
      Files.createDirectories(to);
      try (var entries = Files.newDirectoryStream(from)) {
        for (Path entry : entries) {
          String name = entry.getFileName().toString();
          if (!skipped.contains(name)) {
            copy(entry, to.resolve(name), skipped);
          }
        }
      }
    }
  }
}
