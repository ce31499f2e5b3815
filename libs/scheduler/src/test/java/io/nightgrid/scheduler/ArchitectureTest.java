package io.nightgrid.scheduler;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      List.of("model", "calendar", "scheduling", "lifecycle", "usage");
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.nightgrid.core");

  @Test
  void packagesImportOnlyEarlierOnes() {
    for (int index = 0; index < ORDER.size() - 1; index++) {
      String[] later =
          ORDER.stream()
              .skip(index + 1L)
              .map(name -> "..core." + name + "..")
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("..core." + ORDER.get(index) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(CORE);
    }
  }

  @Test
  void decisionsUseNoFrameworkFileNetworkOrClock() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "io.nightgrid..", "java.lang..", "java.time..", "java.util..", "org.jspecify..")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CORE);
  }
}
