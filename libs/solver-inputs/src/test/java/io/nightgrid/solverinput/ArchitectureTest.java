package io.nightgrid.solverinput;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption.DoNotIncludeTests;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void packagesImportOnlyEarlierOnes() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("text")
        .definedBy("..deck.text..")
        .layer("parameter")
        .definedBy("..deck.parameter..")
        .layer("deck")
        .definedBy("io.nightgrid.deck")
        .whereLayer("text")
        .mayNotAccessAnyLayer()
        .whereLayer("parameter")
        .mayOnlyAccessLayers("text")
        .check(
            new ClassFileImporter()
                .withImportOption(new DoNotIncludeTests())
                .importPackages("io.nightgrid.deck"));
  }
}
