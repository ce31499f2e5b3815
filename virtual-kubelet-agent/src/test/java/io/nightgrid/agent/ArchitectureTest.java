package io.nightgrid.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      Stream.of(
              "host",
              "config",
              "sensing",
              "availability",
              "admission",
              "runtime",
              "supervisor",
              "system",
              "owner",
              "desktop",
              "identity",
              "endpoint",
              "kube",
              "app")
          .map(name -> "io.nightgrid.agent." + name)
          .toList();
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.nightgrid.agent");

  @Test
  void packagesDependOnlyOnEarlierOnes() {
    noClasses().should().resideOutsideOfPackages(ORDER.toArray(String[]::new)).check(AGENT);
    for (int i = 1; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i - 1))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(i, ORDER.size()).toArray(String[]::new))
          .allowEmptyShould(true)
          .check(AGENT);
    }
  }

  @Test
  void onlyKubeTalksToTheNetwork() {
    // The config package parses an address, and opens no connection. Unix sockets are no network.
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..agent.identity", "..agent.endpoint", "..agent.kube", "..agent.config")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "io.fabric8.*|java.net.(?!UnixDomain|StandardProtocol|Protocol|ConnectExc|SocketAddress|SocketOption).*")
        .check(AGENT);
  }

  @Test
  void decisionsReadNoFileAndNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage("..agent.availability", "..agent.admission")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio..", "..agent.host")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(AGENT);
  }
}
