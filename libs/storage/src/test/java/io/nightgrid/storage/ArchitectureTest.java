package io.nightgrid.storage;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption.DoNotIncludeTests;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.nightgrid.storage";
  private static final List<String> ORDER =
      Stream.of(
              ".job",
              ".files",
              ".store",
              ".logs",
              ".checkpoint",
              ".results",
              ".inputs",
              ".s3client",
              ".backend",
              ".backend.folder",
              ".backend.s3",
              "")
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

  @Test
  void onlyTheS3PackagesUseTheAwsSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT, "..s3client", "..backend.s3")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("software.amazon..")
        .check(CLASSES);
  }
}
