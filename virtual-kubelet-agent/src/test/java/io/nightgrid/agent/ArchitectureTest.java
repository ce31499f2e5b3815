package io.nightgrid.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.DaemonThreads;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      Stream.of(
              "concurrent",
              "platform",
              "config",
              "platform.linux.os",
              "platform.linux.systemd",
              "platform.linux.sensor",
              "platform.linux.confinement",
              "platform.linux.runtime",
              "platform.linux",
              "availability",
              "admission",
              "supervisor",
              "owner",
              "ownercli",
              "pki",
              "apiclient",
              "identity",
              "kubeletapi",
              "node",
              "app")
          .map(name -> "io.nightgrid.agent." + name)
          .toList();
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.nightgrid.agent");

  @Test
  void packagesDependOnlyOnEarlierOnes() {
    noClasses()
        .that()
        .doNotHaveSimpleName("package-info")
        .should()
        .resideOutsideOfPackages(ORDER.toArray(String[]::new))
        .check(AGENT);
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
  void onlyTheWiringKnowsThatThePlatformIsLinux() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..agent.platform.linux..", "..agent.app")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..agent.platform.linux..")
        .check(AGENT);
  }

  @Test
  void onlyThePlatformStartsOrSignalsProcesses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..agent.platform.linux..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Process.class, ProcessBuilder.class, ProcessHandle.class)
        .check(AGENT);
  }

  @Test
  void onlyTheClusterPackagesUseTheNetwork() {
    // The config package parses an address, and opens no connection. Unix sockets are no network.
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..agent.pki",
            "..agent.apiclient",
            "..agent.identity",
            "..agent.kubeletapi",
            "..agent.node",
            "..agent.config")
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
        .resideInAnyPackage(
            "java.io..", "java.nio..", "..agent.concurrent", "..agent.platform.linux..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(AtomicFiles.class, DaemonThreads.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(AGENT);
  }
}
