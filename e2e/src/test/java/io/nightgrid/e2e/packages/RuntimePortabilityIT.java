package io.nightgrid.e2e.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ReleaseArtifacts;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every ELF file that a desktop gets must load on RHEL 8, the oldest system that is supported. */
class RuntimePortabilityIT {
  /** Those of glibc 2.28, GCC 8 and zlib 1.2.11. */
  private static final Map<String, String> NEWEST_VERSIONS =
      Map.of(
          "GLIBC", "2.28", "GLIBCXX", "3.4.25", "CXXABI", "1.3.11", "GCC", "7.0.0", "ZLIB",
          "1.2.9");

  private static final Pattern SYSTEM_LIBRARY =
      Pattern.compile(
          "lib(c|m|stdc\\+\\+)\\.so\\.6|lib(gcc_s|rt|z)\\.so\\.1|libdl\\.so\\.2|libpthread\\.so\\.0|ld-linux.*");
  private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final Map<Path, String> HEADERS = new TreeMap<>();

  @TempDir private static Path root;

  @BeforeAll
  static void readHeaders() throws IOException {
    ForegroundProcess.run("tar", "-xf", "" + ReleaseArtifacts.tarball(), "-C", "" + root).orFail();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (isElf(file)) {
          var readelf = new ProcessBuilder("readelf", "--wide", "-d", "-V", file.toString());
          readelf.environment().put("LC_ALL", "C");
          HEADERS.put(file, ForegroundProcess.run(readelf, "").orFail());
        }
      }
    }
    assertThat(packagedNames()).contains("java", "libjvm.so", "jspawnhelper");
  }

  @Test
  void noSymbolVersionIsNewerThanThatSystems() {
    HEADERS.forEach(
        (file, header) ->
            assertThat(matches("Name: (\\S+) +Flags: \\S+ +Version:", header))
                .as("%s", file)
                .allMatch(RuntimePortabilityIT::isOldEnough));
    assertThat(String.join("", HEADERS.values())).contains("Name: GLIBC_2.");
  }

  @Test
  void everyLibraryIsInThePackageOrAmongItsDependencies() {
    HEADERS.forEach(
        (file, header) ->
            assertThat(matches("Shared library: \\[(.*)]", header))
                .as("%s", file)
                .allMatch(
                    name ->
                        packagedNames().contains(name) || SYSTEM_LIBRARY.matcher(name).matches()));
  }

  /** The agent is root, and would load whatever somebody put into such a folder. */
  @Test
  void noSearchPathLeadsOutOfThePackage() {
    Path home = root.resolve("usr/lib/nightgrid");
    HEADERS.forEach(
        (file, header) ->
            assertThat(matches("Library r(?:un)?path: \\[(.*)]", header))
                .as("%s", file)
                .flatMap(paths -> List.of(paths.split(":", -1)))
                .map(path -> Path.of(path.toString().replace("$ORIGIN", "" + file.getParent())))
                .allMatch(folder -> folder.normalize().startsWith(home)));
  }

  private static boolean isOldEnough(String version) {
    String[] parts = version.split("_", 2);
    String newest = NEWEST_VERSIONS.get(parts[0]);
    if (newest == null) {
      // The runtime's libraries ask this of each other.
      return parts[0].equals("SUNWprivate");
    }
    return parts[1].matches("[0-9.]+") && Arrays.compare(numbers(parts[1]), numbers(newest)) <= 0;
  }

  private static int[] numbers(String version) {
    return Arrays.stream(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }

  private static Set<String> packagedNames() {
    return Set.copyOf(HEADERS.keySet().stream().map(file -> "" + file.getFileName()).toList());
  }

  private static boolean isElf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(ELF_MAGIC.length), ELF_MAGIC);
    }
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
