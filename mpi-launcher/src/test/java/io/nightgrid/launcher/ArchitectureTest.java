package io.nightgrid.launcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.nightgrid.launcher";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);
  private static final List<String> ORDER =
      Stream.of(
              "retention",
              "task",
              "dialect",
              "process",
              "rundirectory",
              "dialect.command",
              "dialect.custom",
              "dialect.lammps.replay",
              "dialect.lammps",
              "dialect.lsdyna.run",
              "dialect.lsdyna.dump",
              "dialect.lsdyna",
              "gang",
              "mpi",
              "dialect.batch.commands",
              "dialect.batch",
              "dialect.factory",
              "attempt.host",
              "attempt.status",
              "attempt.checkpointing",
              "attempt.execution",
              "attempt",
              "app")
          .map(name -> ROOT + "." + name)
          .toList();

  @Test
  void importsPointOnlyToEarlierPackages() {
    for (int i = 0; i < ORDER.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void everyPackageHasAPlaceInTheOrder() {
    classes()
        .that()
        .doNotHaveSimpleName("package-info")
        .should()
        .resideInAnyPackage(ORDER.toArray(String[]::new))
        .check(CLASSES);
  }

  @Test
  void onlyTheFactoryKnowsTheDialects() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..dialect.*..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..dialect.batch..",
            "..dialect.command",
            "..dialect.custom",
            "..dialect.lammps..",
            "..dialect.lsdyna..")
        .check(CLASSES);
  }
}
