package io.nightgrid.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rules that span modules, which no module's own architecture test can see. */
class RepositoryLayoutTest {
  private final List<Path> modules =
      matches("<module>(.*)</module>", UncheckedFiles.read(CheckoutPaths.file("pom.xml"))).stream()
          .map(CheckoutPaths::file)
          .toList();

  @Test
  void noTwoMainClassesShareASimpleName() throws IOException {
    var names = new ArrayList<String>();
    for (Path module : modules) {
      try (Stream<Path> files = Files.walk(module.resolve("src"))) {
        files
            .filter(file -> file.startsWith(module.resolve("src/main/java")))
            .map(file -> file.getFileName().toString())
            .filter(name -> name.matches("[A-Z].*\\.java") && !name.equals("Main.java"))
            .forEach(names::add);
      }
    }

    assertThat(names).contains("Scheduler.java", "JobReconciler.java").doesNotHaveDuplicates();
  }

  @Test
  void noModuleDependsOnAProgram() {
    var programs = new ArrayList<String>();
    var dependencies = new ArrayList<String>();
    for (Path module : modules) {
      // The profiles' dependencies only put a parallel build in order.
      String pom =
          UncheckedFiles.read(module.resolve("pom.xml")).replaceAll("(?s)<profiles>.*", "");
      List<String> artifacts = matches("<artifactId>(nightgrid-.*)</artifactId>", pom);
      if (pom.contains("<command.name>")) {
        programs.add(artifacts.get(0));
      }
      dependencies.addAll(artifacts.subList(1, artifacts.size()));
    }

    assertThat(programs).contains("nightgrid-launcher", "nightgrid-cli", "nightgrid-grid");
    assertThat(dependencies).contains("nightgrid-storage").doesNotContainAnyElementsOf(programs);
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
