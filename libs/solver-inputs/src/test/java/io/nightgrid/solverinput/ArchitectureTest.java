package io.nightgrid.solverinput;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption.DoNotIncludeTests;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.nightgrid.solverinput";
  private static final List<String> ORDER =
      Stream.of(
              "",
              ".lammps",
              ".lsdyna.problem",
              ".lsdyna.syntax",
              ".lsdyna.parameter",
              ".lsdyna.pfile",
              ".lsdyna.include",
              ".lsdyna.control",
              ".lsdyna")
          .map(ROOT::concat)
          .toList();
  private static final JavaClasses CLASSES =
      new ClassFileImporter().withImportOption(new DoNotIncludeTests()).importPackages(ROOT);

  @Test
  void packagesImportOnlyEarlierOnes() {
    assertThat(CLASSES).allMatch(type -> ORDER.contains(type.getPackageName()));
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
}
