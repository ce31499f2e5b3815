package io.nightgrid.batch.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.Dependency.Outcome;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.ScriptFixtures;
import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.ScriptDependency;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScript;
import io.nightgrid.batch.script.BatchScriptReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          --ntasks=24 -c 2               => /ranks                     => 48
          -n 4 -c 2                      => /command/cpusPerTask       => 2
          -N 2 --ntasks-per-node=3 -c 2  => /placement/ranksPerHost    => 6
          -N 2 -n 8 --mem=8G             => /requires/memoryPerRank    => 2Gi
          --tmp=10G                      => /requires/scratch          => 10Gi
          -C aarch64                     => /requires/nodeSelector/kubernetes.io~1arch => arm64
          --gres=gpu:0 -p long           => /queueName                 => long
          --time=06:00:00                => /runTime                   => 6h
          -H                             => /command/batchSystem       => Slurm
          -H                             => /suspend                   => true
          -H                             => /command/stderr/path       => slurm-%J.out
          -o %x.%3t.%s.%%.%z             => /command/stdout/path       => job.sh.000.batch.%.%z
          -o a\\\\%j                     => /command/stdout/path       => a%j
          -D 5%A -i in.%A                => /command/stdin             => /home/ann/5%A/in.%J
          -o a                           => /command/stdout/append     => false
          --open-mode=append             => /command/stdout/append     => true
          --no-requeue                   => /rerunnable                => false
          --requeue --signal=B:10@120    => /checkpoint/signal         => USR1
          --export=NONE                  => /command/loginShell        => /bin/bash
          --begin=16:00                  => /startAfter                => 2027-03-10T16:00:00+01:00
          --begin=12:30am                => /startAfter                => 2027-03-11T00:30:00+01:00
          --begin=noon                   => /startAfter                => 2027-03-11T12:00:00+01:00
          --begin=tomorrow               => /startAfter                => 2027-03-11T00:00:00+01:00
          --begin=now+90                 => /startAfter                => 2027-03-10T14:31:45+01:00
          --begin=now+2hours             => /startAfter                => 2027-03-10T16:30:15+01:00
          --begin=01/02                  => /startAfter                => 2028-01-02T00:00:00+01:00
          --begin=040527-10:00           => /startAfter                => 2027-04-05T10:00:00+01:00
          -b 2027-12-24T18:00:30         => /startAfter                => 2027-12-24T18:00:30+01:00
          """)
  void directiveIsHonoredWithNoNote(String options, String pointer, String value) {
    BatchScript read = read(options);

    assertThat(read.job().manifest().at("/spec" + pointer).asText()).isEqualTo(value);
    assertThat(read.notes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          --mail-type=END       => no mail
          --exclusive           => not whole hosts
          --lic abaqus:5        => Solver
          -C haswell            => without these features
          --gres=lscratch:10    => no generic resources
          --mem=0               => not all of it
          -n 8 --mem=8G         => each core gets 1Gi
          -N 2                  => one core on each host
          -N 4 -n 5             => gets 3 hosts
          -o %N.out             => "node"
          --signal=INT@300      => add --requeue
          -d aftercorr:a        => whole array
          -n 1 -n 2             => the last one holds
          """)
  void whatAJobCanDoWithoutIsNotedByLine(String options, String words) {
    assertThat(read(options).notes())
        .singleElement()
        .asString()
        .startsWith("job.sh:2: ")
        .contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          --gres=tmp:1,gpu:a100:2   => no GPUs
          --gpus-per-node=1         => no GPUs
          -C gpu                    => no GPUs
          -w node07                 => picks the hosts
          --container=/images/a     => no container
          hetjob                    => each component
          -N 100 --ntasks-per-node=64 => 6400 cores
          -d singleton              => afterok:JOB
          -d afterok:a?afterok:b    => afterok:JOB
          -d after:a                => afterok:JOB
          -d afterok:$FIRST         => submit --after
          --begin=2027-02-30        => Give a time
          --output                  => no value
          """)
  void whatCannotBeHonoredIsRefusedByLine(String options, String words) {
    assertThatThrownBy(() -> read(options))
        .hasMessageStartingWith("job.sh:2: ")
        .hasMessageContaining(words);
  }

  @Test
  void linesThatSlurmWouldSkipAreSkippedAndPointedOut() {
    BatchScript read = read("-n 2\n #SBATCH -n 3\n#SBACTH -n 4\ndate\n#SBATCH -n 5");

    assertThat(read.job().manifest().at("/spec/ranks").asInt()).isEqualTo(2);
    assertThat(read.notes())
        .map(note -> note.substring(0, 8))
        .containsExactly("job.sh:3", "job.sh:4", "job.sh:6");
  }

  @Test
  void elementOfAnArrayHasItsOwnFilesAndVariables() {
    BatchJob job = read("-J Runs --array=0-20:5%2 -e %x-%3a.%j").job();

    ObjectNode element = job.manifest("runs", job.array(), 15);

    assertThat(job.array().maxRunning()).isEqualTo(2);
    assertThat(element.at("/spec/command/stdout/path").asText()).isEqualTo("slurm-runs_15.out");
    assertThat(element.at("/spec/command/stderr/path").asText()).isEqualTo("Runs-015.%J");
    assertThat(ScriptFixtures.variables(element))
        .containsEntry("SLURM_JOB_NAME", "Runs")
        .containsEntry("SLURM_ARRAY_JOB_ID", "runs")
        .containsEntry("SLURM_ARRAY_TASK_ID", "15")
        .containsEntry("SLURM_ARRAY_TASK_COUNT", "5")
        .containsEntry("SLURM_ARRAY_TASK_STEP", "5");
  }

  @Test
  void everyDependencyMustHold() {
    assertThat(read("--dependency=afterok:mesh:runs_3,afternotok:a,b").job().dependencies())
        .containsExactly(
            new ScriptDependency("mesh", null, Outcome.SUCCESS),
            new ScriptDependency("runs", 3, Outcome.SUCCESS),
            new ScriptDependency("a", null, Outcome.FAILURE),
            new ScriptDependency("b", null, Outcome.ANY));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          ALL       => {A=1, B=2, HOME=/h}
          NONE      => {HOME=/h}
          B,C=$A    => {B=2, C=$A, HOME=/h}
          ALL,A=    => {A=, B=2, HOME=/h}
          """)
  void exportNarrowsTheSubmittersVariables(String list, String expected) {
    var exported = read("--export=" + list).job().environment();

    assertThat(new TreeMap<>(exported.select(Map.of("A", "1", "B", "2", "HOME", "/h"))))
        .hasToString(expected);
  }

  @Test
  void commandLineOverridesTheNumberOfTasks() {
    var context =
        new SubmitContext(Path.of("/w"), "ann", ScriptFixtures.NOW, 4, SiteFixtures.DEFAULT);
    byte[] script = "#SBATCH -N 2 -n 64\ntrue".getBytes(UTF_8);

    ObjectNode job = BatchScriptReader.read("a.sh", script, context).job().manifest();

    assertThat(job.at("/spec/ranks").asInt()).isEqualTo(4);
    assertThat(job.at("/spec/placement/ranksPerHost").asInt()).isEqualTo(2);
  }

  @Test
  void damagedScriptGivesAValidJobOrARefusalByLine() {
    String whole =
        "-N 2-3 -n 8 -c 2 --mem=4G -t 1-2:30 -a 1-9:2%3 -o %x%4a -b 01/02/28-10:00 -d afterok:a_1 --export=A,B='c'";
    String odd = "\"'\\#[]%=-:,_? \t0919é";
    var random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      int at = random.nextInt(whole.length());
      String piece = String.valueOf(odd.charAt(random.nextInt(odd.length())));
      var text =
          new StringBuilder(whole)
              .replace(
                  at,
                  at + random.nextInt(3),
                  piece.repeat(random.nextInt(20) == 0 ? 900 : random.nextInt(3)));
      try {
        BatchJob job = read(text.toString()).job();
        assertThat(job.manifest().at("/spec/ranks").asInt()).isBetween(1, 4096);
      } catch (BatchScriptException refusal) {
        assertThat(refusal.getMessage().lines())
            .allMatch(line -> line.matches("(note: )?job\\.sh:2: \\P{Cc}{1,400}"));
      }
    }
  }

  private static BatchScript read(String options) {
    return ScriptFixtures.read("job.sh", "#!/bin/sh\n#SBATCH " + options + "\ntrue\n");
  }
}
