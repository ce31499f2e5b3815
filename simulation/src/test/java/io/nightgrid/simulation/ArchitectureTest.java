package io.nightgrid.simulation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void siteKnowsNothingOfTheBenchmarks() {
    noClasses()
        .that()
        .resideInAPackage("..simulation.site..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..simulation.bench..")
        .check(new ClassFileImporter().importPackages("io.nightgrid.simulation"));
  }
}
