package io.nightgrid.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption.DoNotIncludeTests;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new DoNotIncludeTests())
          .importPackages("io.nightgrid.cli");

  @Test
  void commandFrameworkKnowsNoVerb() {
    String[] framework = {"..cli.command..", "..cli.options..", "..cli.terminal.."};
    noClasses()
        .that()
        .resideInAnyPackage(framework)
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.nightgrid..")
                .and(resideOutsideOfPackages(framework))
                .and(resideOutsideOfPackage("io.nightgrid.kubectl..")))
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.nightgrid.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void nothingPrintsPastTheTerminal() {
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CLASSES);
  }
}
