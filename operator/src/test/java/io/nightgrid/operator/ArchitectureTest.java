package io.nightgrid.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      List.of(
          "concurrent",
          "config",
          "leaderelection",
          "mapping",
          "deserialization",
          "cache",
          "heartbeat",
          "license",
          "planner",
          "signing",
          "pods",
          "progress",
          "controller",
          "metrics",
          "usage",
          "app");
  private static final JavaClasses OPERATOR =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.nightgrid.operator");

  @Test
  void packagesImportOnlyEarlierOnes() {
    for (int index = 0; index < ORDER.size() - 1; index++) {
      String[] later =
          ORDER.stream().skip(index + 1L).map(ArchitectureTest::pattern).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(pattern(ORDER.get(index)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(OPERATOR);
    }
  }

  @Test
  void plannerNeverTalksToTheApiServer() {
    noClasses()
        .that()
        .resideInAPackage(pattern("planner"))
        .should()
        .dependOnClassesThat()
        .areAssignableTo(KubernetesClient.class)
        .check(OPERATOR);
  }

  private static String pattern(String name) {
    return "io.nightgrid.operator." + name + "..";
  }
}
