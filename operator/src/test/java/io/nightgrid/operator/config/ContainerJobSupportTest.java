package io.nightgrid.operator.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.operator.Samples;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerJobSupportTest {
  private static final String SOURCE = "'source': {'persistentVolumeClaim': {'claimName': 'p'}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'mountPath': '/proj', %1$s}                                                      | true
          {'mountPath': '/proj/crash/', 'namespaces': ['crash'], %1$s}                      | true
          {'mountPath': '/proj/cra', %1$s}                                                  | false
          {'mountPath': '/proj', 'namespaces': ['aero'], %1$s}                              | false
          {'mountPath': '/proj', %1$s}, {'mountPath': '/proj/crash', 'readOnly': true, %1$s} | false
          """)
  void jobMayUseContainersOnlyIfItCanWriteToItsFolderThere(String volumes, boolean may) {
    assertThat(obstacle("launcher", volumes, "solver").isEmpty()).isEqualTo(may);
  }

  @ParameterizedTest
  @CsvSource({
    "/proj//crash/run, true",
    "//proj/./crash/, true",
    "/proj/crash//archive/run, false",
    "/proj/crash/./archive, false"
  })
  void folderIsJudgedByWhereItsPathLeads(String folder, boolean may) {
    String volumes =
        "[{'mountPath': '/proj/crash', %1$s}, {'mountPath': '/proj/crash/archive', 'readOnly': true, %1$s}]";
    ContainerJobSupport site =
        Samples.containers("launcher", "class", volumes.formatted(SOURCE).replace('\'', '"'));
    String job = "metadata: {namespace: crash}\nspec: {storage: {path: %s}}".formatted(folder);
    Solver solver = Samples.read("spec: {image: solver}", Solver.class);

    assertThat(site.whyUnsupported(Samples.read(job, DynaJob.class), solver).isEmpty())
        .isEqualTo(may);
  }

  @Test
  void missingImageIsNamed() {
    assertThat(obstacle("", "", "solver").orElseThrow()).contains("no launcher image");
    assertThat(obstacle("launcher", "", "null")).contains("Solver dyna has no spec.image");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{",
        "{'mountPath': 'proj', %s}",
        "{'mountPath': '/proj'}",
        "{'mountPath': '/proj', 'source': {}}",
        "{'mountPath': '/proj', 'source': {'persistentVolumeclaim': {'claimName': 'p'}}}",
        "{'mountPath': '/proj', 'readonly': true, %s}"
      })
  void mistypedVolumeIsRefusedWithTheNameOfTheSetting(String volume) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> obstacle("launcher", volume, "solver"))
        .withMessageContaining("Correct containers.volumes");
  }

  private static Optional<String> obstacle(String launcher, String volumes, String image) {
    String json = "[" + volumes.formatted(SOURCE).replace('\'', '"') + "]";
    Solver solver =
        Samples.read("metadata: {name: dyna}\nspec: {image: " + image + "}", Solver.class);
    return Samples.containers(launcher, "class", json)
        .whyUnsupported(Samples.job("impact"), solver);
  }
}
