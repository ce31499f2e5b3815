package io.nightgrid.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.CommandResult;
import io.nightgrid.common.Sha256;
import io.nightgrid.kubectl.ApiJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dry runs of batch scripts, arrays, sweeps over values and chains. */
class SubmitSweepAndScriptTest {
  @TempDir Path folder;

  @Test
  void slurmScriptOfAnyNameIsABatchJobWithTheSubmittersLimitsAndNoEnvironment() throws IOException {
    Path script = write("main.k", "#!/bin/bash\n#SBATCH --job-name=Bumper -n 48\nsrun solver\n");

    CommandResult run = submit(script, "-o", "json");

    JsonNode job = ApiJson.read(run.out());
    assertThat(job.at("/metadata/name").asText()).isEqualTo("bumper");
    assertThat(job.at("/spec/ranks").asInt()).isEqualTo(48);
    assertThat(job.at("/spec/input").isMissingNode()).isTrue();
    assertThat(job.at("/spec/command/resourceLimits").has("stack")).isTrue();
    assertThat(run.out()).doesNotContain(System.getenv("PATH"), "environmentSecret");
    assertThat(run.err()).contains("keeps no environment");
  }

  @ParameterizedTest
  @CsvSource({"#PBS -l nodes=1, PBS", "#$ -pe mpi 4, Grid Engine"})
  void scriptOfAnotherBatchSystemIsRefusedByName(String line, String system) throws IOException {
    CommandResult run = submit(write("job.sh", "#!/bin/sh\n" + line + "\ndate\n"));

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains(system);
  }

  @Test
  void everyRefusalAndEveryNoteComesAtOnce() throws IOException {
    CommandResult run =
        submit(
            write(
                "job.sh",
                "#!/bin/sh\n#SBATCH --gpus=1\n#SBATCH --mail-type=END\n#SBATCH -w n7\ndate\n"));

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("job.sh:2", "job.sh:3", "job.sh:4");
  }

  @Test
  void scriptThatIsLongOrNotUtf8IsNamedByItsChecksum() throws IOException {
    for (String comment : List.of("Tür", "x".repeat(1_000_000))) {
      Path script = write("job.lsf", "#!/bin/sh\n#BSUB -n 1\n# " + comment + "\ndate\n");

      JsonNode command = json(script).at("/spec/command");

      assertThat(command.has("script")).isFalse();
      assertThat(command.at("/scriptFile/sha256").asText())
          .isEqualTo(HexFormat.of().formatHex(Sha256.of(Files.readAllBytes(script))));
    }
    assertThat(folder.resolve(".nightgrid")).doesNotExist();
  }

  @Test
  void outputPathIsSettled() throws IOException {
    assertThat(json(write("a.lsf", "#BSUB -o .\ndate\n")).at("/spec/command/stdout/path").asText())
        .endsWith("/%J.out");
    assertThat(submit(write("b.lsf", "#BSUB -o a.lsf/out\ndate\n")).err())
        .contains("a.lsf is no folder");
  }

  @Test
  void arrayOfAScriptIsASweepWhoseFlagsWin() throws IOException {
    Path script = write("job.lsf", "#BSUB -J \"Load[1-9]%3\" -o out.%I\ndate\n");

    JsonNode own = json(script).path("items");
    JsonNode given = json(script, "--array=2,4", "--max-running=1").path("items");

    assertThat(own).hasSize(9);
    assertThat(own.at("/0/spec/sweep"))
        .hasToString("{\"name\":\"load\",\"size\":9,\"maxRunning\":3}");
    assertThat(given)
        .map(job -> job.at("/metadata/name").asText())
        .containsExactly("load-2", "load-4");
    assertThat(given.at("/1/spec/sweep/maxRunning").asInt()).isEqualTo(1);
    assertThat(given.at("/1/spec/command/stdout/path").asText()).endsWith("out.4");
    assertThat(submit(script, "--parsable").out()).isEqualTo("load\n");
    assertThat(submit(script, "--array=0-10000").err()).contains("10000 elements at most");
  }

  @Test
  void elementsThatWouldReplaceOneAnothersOutputAreWarnedOf() throws IOException {
    assertThat(submit(write("job.lsf", "#BSUB -J a[1-2] -oo all.out\ndate\n")).err())
        .contains("Every job of the sweep replaces");
  }

  @Test
  void sweepOverValuesHasEveryCombinationInOneFolder() throws IOException {
    Path input = write("in.melt", "units lj\nrun 10\n");

    JsonNode jobs =
        json(input, "--name=melt", "--vary=T=-30,30", "--vary=P=0.5,$1", "--", "T={T}/{P}/{Q}")
            .path("items");

    assertThat(jobs)
        .map(job -> job.at("/metadata/name").asText() + " " + job.at("/spec/args/0").asText())
        .containsExactly(
            "melt-minus-30-0.5 T=-30/0.5/{Q}",
            "melt-minus-30-1 T=-30/$1/{Q}",
            "melt-30-0.5 T=30/0.5/{Q}",
            "melt-30-1 T=30/$1/{Q}");
    assertThat(jobs.at("/0/spec/env"))
        .hasToString("[{\"name\":\"T\",\"value\":\"-30\"},{\"name\":\"P\",\"value\":\"0.5\"}]");
    assertThat(jobs.findValuesAsText("path")).containsOnly(folder.toString());
  }

  @Test
  void laterStageMayNameAnInputThatIsYetToBeWritten() throws IOException {
    Files.createDirectory(folder.resolve("results"));
    Path input = folder.resolve("results/form/dynain.k");

    JsonNode spec =
        json(input, "--after=Form,mesh[3]:failure", "--include=results/mesh-3").path("spec");

    assertThat(spec.path("input").asText()).isEqualTo("results/form/dynain.k");
    assertThat(spec.path("after"))
        .hasToString(
            "[{\"jobName\":\"form\",\"outcome\":\"Success\"},{\"jobName\":\"mesh-3\",\"outcome\":\"Failure\"}]");
    assertThat(submit(input).err()).contains("There is no file");
    assertThat(submit(folder.resolve("post.lsf"), "--after=form").err())
        .contains("read when it is submitted");
  }

  @Test
  void startTimeHasSecondsAndAnOffset() throws IOException {
    assertThat(
            json(write("run", "date\n"), "--begin=2031-01-09T18:00")
                .at("/spec/startAfter")
                .asText())
        .matches("2031-01-09T18:00:00(Z|[-+]\\d\\d:\\d\\d)");
  }

  private JsonNode json(Object... arguments) {
    CommandResult run = submit(Stream.concat(Stream.of("-ojson"), Stream.of(arguments)).toArray());
    assertThat(run.exit()).as(run.err()).isZero();
    return ApiJson.read(run.out());
  }

  private CommandResult submit(Object... arguments) {
    return CommandResult.of(
        Stream.concat(Stream.of("submit", "--dry-run", "--folder", folder), Stream.of(arguments))
            .toArray());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, ISO_8859_1);
  }
}
