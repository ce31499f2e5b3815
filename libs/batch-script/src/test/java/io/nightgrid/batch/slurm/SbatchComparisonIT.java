package io.nightgrid.batch.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.ScriptFixtures;
import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.JobArray;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScriptReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The same script gives the same job here and under Debian's sbatch. */
class SbatchComparisonIT {
  private static final List<String> ACCEPTED =
      List.of(
          "",
          "--job-name=bumper --ntasks=48 --time=06:00:00",
          "-N2",
          "-N 2 -n 5 -t 90",
          "-N 4 -n 2 -t 1:30",
          "-N 2-4 -n 8 -t 2-3",
          "--nodes=3 --ntasks-per-node=4 -c 2 --mem=12G -t 1-2:03",
          "--tasks-per-node 3 --mem=3000 -t 0-0:0:1",
          "-N 2 -n 4 --ntasks-per-node=4 -t 1:90:00",
          "-n 8 --ntasks-per-node=4 --mem=4gb -t 0",
          "-N 2 -n 16 --ntasks-per-node=4",
          "-c 6 --mem-per-cpu=1500M -t UNLIMITED",
          "--mem=1500K",
          "-n 2 -t 5\n#SBATCH -n 3 --time 7",
          "--job=short --part=main --out=a.log",
          "-J 'two words' -o %x-%u-%j.out -e \"err #%j\"",
          "-J a#b -n 2\n#SBATCH -c 2 # two",
          "-Hn2 -o=odd",
          "-o none",
          "-D sub -o logs/out -e /tmp/err",
          "-e only.err",
          "--no-requeue --mail-type=END --exclusive",
          "-n 2\n #SBATCH -n 3\n# SBATCH -n 4\n##SBATCH -n 5\n\n#SBATCH-c 2\ndate\n#SBATCH -n 6",
          "--array=0-9:3%2",
          "-a 1,3,10-12 -o %x_%A_%a.out",
          "-a [1-3] -e %a.err");

  private static final List<String> REFUSED =
      List.of(
          "--mem=1G --mem-per-cpu=1G",
          "--mem=1.5G",
          "--nt=2",
          "--no-such-option",
          "-n=2",
          "-J two words",
          "-J \"open",
          "--time = 2",
          "-t 1:00:00:00",
          "--array=5-1",
          "--begin=soon");

  @TempDir static Path folder;

  @BeforeAll
  static void submit() throws IOException, InterruptedException {
    for (String options : Stream.concat(ACCEPTED.stream(), REFUSED.stream()).toList()) {
      Files.writeString(script(options), "#!/bin/sh\n#SBATCH " + options + "\ntrue\n");
    }
    RealSbatch.submitAll(folder);
  }

  @ParameterizedTest
  @FieldSource("ACCEPTED")
  void jobHasTheSameTasksNodesMemoryAndTime(String options) throws IOException {
    Map<String, String> real = RealSbatch.job(script(options));
    JsonNode job = read(options).manifest();

    int cores = job.at("/spec/ranks").asInt();
    int coresPerHost = job.at("/spec/placement/ranksPerHost").asInt(cores);
    assertThat(real)
        .containsEntry("NumCPUs", "" + cores)
        .containsEntry("NumTasks", "" + cores / job.at("/spec/command/cpusPerTask").asInt(1))
        .containsEntry("TimeLimit", timeLimit(job.at("/spec/command/timeLimitSeconds").asLong()))
        .containsEntry("Requeue", job.at("/spec/rerunnable").asBoolean(true) ? "1" : "0");
    // Where the script leaves the number of nodes open, scontrol shows an estimate and no range.
    if (real.get("NumNodes").contains("-") || job.path("spec").has("placement")) {
      assertThat(job.path("spec").has("placement")).isTrue();
      assertThat(real.get("NumNodes").replaceFirst("-.*", ""))
          .isEqualTo("" + (cores + coresPerHost - 1) / coresPerHost);
    }
    long memory = mebibytes(job.at("/spec/requires/memoryPerRank").asText("0"));
    if (real.containsKey("MinMemoryCPU")) {
      assertThat(memory).isEqualTo(mebibytes(real.get("MinMemoryCPU")));
    } else {
      assertThat(memory * coresPerHost).isEqualTo(mebibytes(real.get("MinMemoryNode")));
    }
  }

  @ParameterizedTest
  @FieldSource("ACCEPTED")
  void jobHasTheSameNameFilesAndElements(String options) throws IOException {
    Map<String, String> real = RealSbatch.job(script(options));
    BatchJob read = read(options);
    String id = real.get("JobId");
    JobArray array = read.array();
    var job = array == null ? read.manifest() : read.manifest(id, array, 3);
    Map<String, String> shown = array == null ? real : RealSbatch.elementThree(script(options));

    assertThat(shown)
        .containsEntry("JobName", ScriptFixtures.variables(job).get("SLURM_JOB_NAME"))
        .containsEntry("WorkDir", path(job.at("/spec/command/workingDirectory"), id))
        .containsEntry("StdOut", path(job.at("/spec/command/stdout/path"), id))
        .containsEntry("StdErr", path(job.at("/spec/command/stderr/path"), id));
    assertThat(array)
        .isEqualTo(
            real.containsKey("ArrayTaskId") ? JobArray.parse(real.get("ArrayTaskId")) : null);
  }

  @ParameterizedTest
  @FieldSource("REFUSED")
  void whatSbatchRefusesIsRefused(String options) throws IOException {
    assertThat(RealSbatch.job(script(options))).isEmpty();
    assertThatThrownBy(() -> read(options)).isInstanceOf(BatchScriptException.class);
  }

  private static Path script(String options) {
    return folder.resolve(Integer.toHexString(options.hashCode()) + ".sh");
  }

  private static BatchJob read(String options) {
    var context =
        new SubmitContext(folder, RealSbatch.USER, ScriptFixtures.NOW, null, SiteFixtures.DEFAULT);
    return BatchScriptReader.read(script(options), context).job();
  }

  private static String path(JsonNode name, String id) {
    return folder.resolve(name.asText().replace("%J", id)).toString();
  }

  private static String timeLimit(long seconds) {
    Duration time = Duration.ofSeconds(seconds);
    String clock = "%02d:%02d:00".formatted(time.toHoursPart(), time.toMinutesPart());
    return time.isZero() ? "UNLIMITED" : (time.toDays() > 0 ? time.toDays() + "-" : "") + clock;
  }

  private static long mebibytes(String size) {
    return Long.parseLong(size.replaceAll("\\D", "")) * (size.contains("G") ? 1024 : 1);
  }
}
