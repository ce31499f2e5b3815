package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The libraries that a program is linked to, as {@code ldd} reports them. A script has none.
 *
 * @param missing the names that the loader doesn't find, or finds only in too old a version
 */
public record SharedLibraries(List<Path> found, List<String> missing) {
  private static final Pattern FOUND = Pattern.compile("=> (/.*) \\(0x\\p{XDigit}+\\)");
  private static final Pattern MISSING =
      Pattern.compile("(\\S+) => not found|(\\S+): version `([^']+)' not found");

  /** Asks the loader with the variables that the program would have. */
  public static SharedLibraries of(Path program, Path workDir, Map<String, String> variables)
      throws IOException {
    var ldd = new ProcessBuilder("/bin/sh", "-c", "command -p ldd \"$0\"", program.toString());
    ldd.environment().clear();
    for (String name : List.of("LD_LIBRARY_PATH", "LD_PRELOAD")) {
      ldd.environment().put(name, variables.getOrDefault(name, ""));
    }
    Process process = ldd.directory(workDir.toFile()).redirectErrorStream(true).start();
    try (var output = process.getInputStream()) {
      return parse(new String(output.readAllBytes(), UTF_8));
    }
  }

  /** Returns the names of the libraries that are installed with a program in a {@code bin}. */
  public static List<String> namesBeside(Path program) {
    return Stream.of("lib", "lib64")
        .map(name -> program.resolveSibling("..").resolve(name).toFile())
        .flatMap(folder -> filesBelow(folder, 2))
        .map(File::getName)
        .toList();
  }

  private static Stream<File> filesBelow(File folder, int depth) {
    return Stream.ofNullable(depth == 0 ? null : folder.listFiles())
        .flatMap(Arrays::stream)
        .flatMap(file -> Stream.concat(Stream.of(file), filesBelow(file, depth - 1)));
  }

  static SharedLibraries parse(String output) {
    return new SharedLibraries(
        FOUND.matcher(output).results().map(line -> Path.of(line.group(1))).toList(),
        MISSING
            .matcher(output)
            .results()
            .map(
                line ->
                    line.group(1) != null ? line.group(1) : line.group(3) + " of " + line.group(2))
            .distinct()
            .toList());
  }
}
