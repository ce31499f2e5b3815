package io.nightgrid.scheduler;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.nightgrid.scheduler";
  private static final List<String> ORDER =
      List.of(
          "model.site",
          "model.job",
          "calendar",
          "model.plan",
          "queue",
          "capacity",
          "checkpointslots",
          "placement",
          "explain",
          "lifecycle.state",
          "lifecycle",
          "completion",
          "findings",
          "usage");
  private static final JavaClasses SCHEDULER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  @Test
  void packagesImportOnlyEarlierOnes() {
    for (int index = 0; index < ORDER.size() - 1; index++) {
      String[] later =
          ORDER.stream().skip(index + 1L).map(name -> ROOT + "." + name).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(ROOT + "." + ORDER.get(index))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(SCHEDULER);
    }
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.nightgrid.(**)").should().beFreeOfCycles().check(SCHEDULER);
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
        .check(SCHEDULER);
  }
}
