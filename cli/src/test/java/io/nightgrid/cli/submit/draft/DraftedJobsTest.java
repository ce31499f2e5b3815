package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.cli.submit.options.JobStartOptions;
import io.nightgrid.cli.submit.options.S3UploadOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.kubectl.Kubectl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DraftedJobsTest {
  private final Kubectl kubectl = Kubectl.onPath(null, null, "crash");

  @TempDir Path folder;

  @Test
  void nameIsTakenByTheResultsOfAJobThatHasExpired() throws IOException {
    Files.createDirectories(folder.resolve("results/door"));
    var batch = new DraftedJobs("door", List.of(draft("door")), false, null);

    assertThat(batch.withUnusedName(List.of(job("door-2", "", ""))).name()).isEqualTo("door-3");
  }

  @ParameterizedTest
  @CsvSource({
    "'#SBATCH -J mesh', slurm-mesh.out slurm-mesh-2.out, mesh-3",
    "'#SBATCH -J mesh -a 1-2', slurm-mesh_2.out slurm-mesh-2_1.out, mesh-3",
    "'#BSUB -J mesh -o out -e .', mesh.err, mesh-2",
    "'#BSUB -J mesh[1-2] -o .', mesh-1.out, mesh-2",
    "'#SBATCH -J mesh -o mesh.out', mesh.out, mesh"
  })
  void nameIsTakenByAnOutputFileThatWasNamedForIt(String directive, String files, String name)
      throws IOException {
    for (String file : files.split(" ", -1)) {
      Files.createFile(folder.resolve(file));
    }

    assertThat(script(directive).withUnusedName(List.of()).name()).isEqualTo(name);
  }

  @Test
  void arrayThatWasCutOffIsCompletedThoughItHasWrittenOutput() throws IOException {
    DraftedJobs array = script("#SBATCH -J mesh -a 1-2");
    Files.createFile(folder.resolve("slurm-mesh_1.out"));

    assertThat(array.withUnusedName(array.manifests().subList(0, 1)).name()).isEqualTo("mesh");
  }

  @Test
  void secondSweepOfAFolderDoesNotJoinTheFirst() {
    DynaJobView old = job("door-v9", "'sweep': {'name': 'door'}", "");

    assertThat(sweep().withUnusedName(List.of(old)).manifests())
        .extracting(DynaJobView::name)
        .containsExactly("door-2-v1", "door-2-v2");
  }

  @Test
  void brokenOffSweepFindsItsOwnJobsAndRefusesOthers() {
    DynaJobView own = sweep().manifests().get(0);

    assertThat(sweep().alreadyAmong(List.of(own), kubectl)).containsExactly(own);
    assertThatThrownBy(() -> sweep().alreadyAmong(List.of(job("door-v2", "", "")), kubectl))
        .hasMessageContainingAll(
            "There is already a job door-v2", "delete dynajob door-v2 -n crash");
  }

  @Test
  void sweepThatWasCutOffIsCompletedButOneThatWasWholeOrCancelledIsNot() {
    List<DynaJobView> all = sweep().manifests();
    JsonNode cancelled = all.get(0).json().deepCopy();
    cancelled.withObject("/spec").put("cancel", true);
    JsonNode edited = all.get(0).json().deepCopy();
    edited.withObject("/spec").put("inputList", "other");

    assertThat(sweep().withUnusedName(all.subList(0, 1)).name()).isEqualTo("door");
    assertThat(
            List.of(
                all,
                all.subList(1, 2),
                List.of(DynaJobView.of(cancelled)),
                List.of(DynaJobView.of(edited))))
        .allSatisfy(
            existing -> assertThat(sweep().withUnusedName(existing).name()).isEqualTo("door-2"));
  }

  @Test
  void sweepDoesNotTakeTheNameOfAJob() {
    assertThat(sweep().withUnusedName(List.of(job("door", "", ""))).name()).isEqualTo("door-2");
  }

  @Test
  void variantsAreNamedForWhatDiffers() {
    assertThat(String.join(" ", variants("V_1/main.k", "v-1/main.k", "t2/a/main.k")))
        .matches("v-1-[0-9a-f]{8} v-1 t2-a");
    assertThat(variants("angle+30.k", "angle-30.k")).containsExactly("angle-plus-30", "angle-30");
    assertThat(String.join(" ", variants("-30.k", "30.k"))).matches("30-[0-9a-f]{8} 30");
    assertThat(variants("left.k", "right.k")).containsExactly("left", "right");
    assertThat(variants("in.hot", "in.cold")).containsExactly("in.hot", "in.cold");
  }

  private List<String> variants(String... paths) {
    return DefaultJobNamer.ofVariants(folder, Stream.of(paths).map(folder::resolve).toList());
  }

  private DraftedJobs script(String directive) throws IOException {
    Path file = Files.writeString(folder.resolve("job"), "#!/bin/sh\n" + directive + "\ndate\n");
    var inputs = new JobInputOptions();
    inputs.folder = folder;
    var request =
        new SubmitRequest(
            List.of(file.toString()),
            List.of(),
            inputs,
            new JobSpecOptions(),
            new JobStartOptions(),
            new S3UploadOptions());
    return new JobDrafter(request, note -> {}).draft(null);
  }

  private DraftedJobs sweep() {
    return new DraftedJobs("door", List.of(draft("v1"), draft("v2")), true, null);
  }

  private JobDraft draft(String name) {
    return new JobDraft(JobDraft.blank(), name, folder, folder.resolve("main.k"));
  }
}
