package io.nightgrid.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption.DoNotIncludeTests;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void packagesImportOnlyEarlierOnes() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cluster")
        .definedBy("..e2e.cluster..")
        .layer("process")
        .definedBy("..e2e.process..")
        .layer("fixtures")
        .definedBy("..e2e.fixtures..")
        .layer("demo")
        .definedBy("..e2e.demo..")
        .whereLayer("process")
        .mayNotAccessAnyLayer()
        .whereLayer("cluster")
        .mayOnlyAccessLayers("process")
        .whereLayer("fixtures")
        .mayOnlyAccessLayers("process", "cluster")
        .check(
            new ClassFileImporter()
                .withImportOption(new DoNotIncludeTests())
                .importPackages("io.nightgrid.e2e"));
  }

  @Test
  void simulationKnowsNothingOfTheBenchmarks() {
    noClasses()
        .that()
        .resideInAPackage("..e2e.simulation..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..e2e.bench..")
        .check(new ClassFileImporter().importPackages("io.nightgrid.e2e"));
  }
}
