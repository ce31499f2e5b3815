package io.nightgrid.batch.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.Dependency.Outcome;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.ScriptFixtures;
import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.JobArray;
import io.nightgrid.batch.model.ScriptDependency;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScript;
import io.nightgrid.batch.script.BatchScriptReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LsfReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -q grid_1nd                          => /spec/queueName                => grid_1nd
          -J "Tür links"                       => /metadata/name                 => tur-links
          -n1 # -n 2                           => /spec/ranks                    => 1
          -W 3:30                              => /spec/runTime                  => 3h30m
          -W 210                               => /spec/command/timeLimitSeconds => 12600
          -c 48:00                             => /spec/cpuTime                  => 48h
          -M 2048 -R mem>1                     => /spec/command/resourceLimits/rss => 2097152
          -M 1.5gb! -R mem>1                   => /spec/command/resourceLimits/rss => 1610612736
          -S 64MB                              => /spec/command/resourceLimits/stack => 67108864
          -n4 -Rspan[hosts=1]                  => /spec/placement/ranksPerHost   => 4
          -qnormal                             => /spec/queueName                => normal
          -We10                                => /spec/runTime                  => 10m
          -We 10 -W 20                         => /spec/runTime                  => 20m
          -oout                                => /spec/command/stdout/path      => out
          -oo"a b"                             => /spec/command/stdout/path      => a b
          -cwd /scratch/%U/%J                  => /spec/command/workingDirectory => /scratch/ann/%J
          -rn                                  => /spec/rerunnable               => false
          -b 20:00                             => /spec/startAfter               => 2027-03-10T20:00:00+01:00
          -b 8:05                              => /spec/startAfter               => 2027-03-11T08:05:00+01:00
          -b 9:8:05                            => /spec/startAfter               => 2027-04-09T08:05:00+01:00
          -b 2:29:0:00                         => /spec/startAfter               => 2028-02-29T00:00:00+01:00
          -b 2027:12:24:18:00                  => /spec/startAfter               => 2027-12-24T18:00:00+01:00
          -n 4 -R "rusage[mem=1G/task]"        => /spec/requires/memoryPerRank   => 1Gi
          -n 4 -R "rusage[mem=1G/job]"         => /spec/requires/memoryPerRank   => 256Mi
          -G atlas                             => /metadata/labels/nightgrid.io~1vo => atlas
          -P p-7                               => /metadata/labels/nightgrid.io~1project => p-7
          -L /bin/bash                         => /spec/command/loginShell       => /bin/bash
          -o out.%J.%I                         => /spec/command/stderr/path      => out.%J.0
          -o out                               => /spec/command/stdout/append    => true
          -oo out                              => /spec/command/stdout/append    => false
          -e logs/ -cwd 'a b'                  => /spec/command/stderr/path      => /home/ann/a b/logs/%J.err
          -q a                                 => /spec/command/workingDirectory => /home/ann
          -f "a > b" -f "my c <> d"            => /spec/command/stageIn/1/from   => my c
          -f "a << b"                          => /spec/command/stageOut/0/append => true
          -f "a <"                             => /spec/command/stageOut/0/from  => a
          -R "select[mem>=2000&&type==SLC3]"   => /spec/requires/os              => SLC3
          -R "(2*1024 <= mem) rusage[tmp=5G]"  => /spec/requires/memoryPerRank   => 2Gi
          -R "rusage[mem=10:tmp=5G, swp=1]"    => /spec/requires/scratch         => 5Gi
          -R"swap>100" -R "swp>=50"            => /spec/requires/swap            => 100Mi
          -R "cpuf>=1.5 same[type:model]"      => /spec/requires/minCpuFactor    => 1.5
          -R "defined(b) && a && type==any"    => /spec/requires/software/1      => b
          -R "type==X86_64"                    => /spec/requires/nodeSelector/kubernetes.io~1arch => amd64
          -R "hname=='ws-01'"                  => /spec/requires/nodeSelector/kubernetes.io~1hostname => ws-01
          -n 4 -R "span[hosts=1]"              => /spec/placement/ranksPerHost   => 4
          -n 4 -R "mem>8G span[ptile=9]"       => /spec/requires/memoryPerRank   => 2Gi
          """)
  void directiveIsHonoredWithNoWarning(String options, String pointer, String value) {
    BatchScript read = read("#BSUB " + options);

    assertThat(read.job().manifest().at(pointer).asText()).isEqualTo(value);
    assertThat(read.notes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -N                          => -N: Ignored
          -u ann@example.org          => no mail
          -x                          => not whole hosts
          -n 1,8                      => the minimum
          -M 4000                     => reserves nothing
          -n 8 -R "rusage[mem=8G]"    => each core gets 1Gi
          -a openmpi                  => no esub
          -Ep "gzip out"              => has succeeded
          -w "done(a[*])"             => whole array
          -R "mem>1 || swp>1"         => mem>1||swp>1
          -R "hname!='ws-01'"         => hname!=ws-01
          -R "select[!gpu]"           => !gpu
          -R "model==XeonGold6126"    => rules out
          -R "span[hosts=2]"          => This span is ignored
          -R "affinity[core(4)]"      => raise -n
          -q "a b"                    => the first is used
          -W 10/ref01                 => not scaled
          -L /bin/tcsh                => Ignored
          -o $HOME/out                => No shell reads
          -P "a b"                    => Ignored
          -R "ut<0.5"                 => ut is ignored
          -R "order[r1m]"             => order is ignored
          -R "rusage[dyna=1]"         => "dyna" is not reserved
          -R "rusage[mem=1||mem=2]"   => first alternative
          -R "same[rack]"             => rack
          """)
  void whatAJobCanDoWithoutIsWarnedOfByLine(String options, String words) {
    assertThat(read("\n#BSUB " + options).notes())
        .singleElement()
        .asString()
        .startsWith("job.lsf:2: ")
        .contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -n 0                            => from 1 to 4096
          -n 8,4                          => below the minimum
          -w "done(a) || done(b)"         => joined by &&
          -w "!done(a)"                   => joined by &&
          -w "started(a)"                 => joined by &&
          -w "exit(a, 3)"                 => joined by &&
          -w "done(a*)"                   => in full
          -w "done($FIRST)"               => submit --after
          -J "a[0-9]"                     => from 1
          -J "a[9-1]"                     => no range
          -J "a[1-999999]"                => 10000 elements
          -J "a[1-$N]"                    => no range
          -b 25:00                        => hour:minute
          -zz 1                           => no such option
          -gpu "num=1"                    => no GPUs
          -R "ngpus>0"                    => no GPUs
          -R "select[gpu]"                => no GPUs
          -R "rusage[ngpus_physical=1]"   => no GPUs
          -m big01                        => picks the hosts
          -R "hname==a || hname==b"       => picks the hosts
          -E ./prepare                    => Move the command
          -a "docker(solver:1)"           => no container
          -q -n 4                         => no value
          -W 1:00:00                      => no seconds
          -M lots                         => no size
          -J two words                    => "words" is no option
          -J "open                        => never closed
          -J “curly”                      => curly
          –n 4                            => plain -
          -f "a>b"                        => blanks round
          -R "mem>1/0"                    => No host has such a size
          -R "type==a && type==b"         => No host is both
          -R "select[(mem>1]"             => Match its brackets
          -R "select[a] junk"             => "junk" is no section
          -R "2*{mem>1} + 4*{mem>2}"      => without braces
          """)
  void whatCannotBeHonoredIsRefusedByLine(String options, String words) {
    assertThatThrownBy(() -> read("\n#BSUB " + options))
        .isInstanceOf(BatchScriptException.class)
        .hasMessageStartingWith("job.lsf:2: ")
        .hasMessageContaining(words);
  }

  @Test
  void repeatsAreResolvedAsInLsfAndTheLoserIsNamed() {
    BatchScript read =
        read(
            "#BSUB -q a -o a -W 1 -c 1 -M 1G -n 1\necho\n # BSUB -q b -oo b -W 2 \\\n -c 2 -M 2G -n 2");

    JsonNode spec = read.job().manifest().path("spec");
    assertThat(spec.at("/queueName").asText()).isEqualTo("b");
    assertThat(spec.at("/command/stdout/path").asText()).isEqualTo("b");
    assertThat(spec.at("/runTime").asText()).isEqualTo("1m");
    assertThat(spec.at("/cpuTime").asText()).isEqualTo("1m");
    assertThat(spec.at("/command/resourceLimits/rss").asLong()).isEqualTo(1L << 30);
    assertThat(spec.at("/ranks").asInt()).isEqualTo(1);
    assertThat(read.notes())
        .filteredOn(note -> note.contains("one holds"))
        .hasSize(6)
        .contains("job.lsf:1: -q \"a\": Ignored. As in LSF, the last one holds, at job.lsf:3.");
  }

  @Test
  void commentsAreNoDirectivesButSmallLettersAreAMistake() {
    assertThat(read("##BSUB -w x\n# BSUB options follow\n# bsub < job.lsf").notes()).isEmpty();
    assertThat(read("#bsub -n 4").notes()).singleElement().asString().contains("capitals");
  }

  @Test
  void backslashContinuesADirectiveButNotItsComment() {
    JsonNode afterComment = read("#BSUB -q a # see C:\\\n#BSUB -W 10").job().manifest();
    JsonNode afterValue = read("#BSUB -J 'run #2' \\\n -W 10").job().manifest();

    assertThat(afterComment.at("/spec/runTime").asText()).isEqualTo("10m");
    assertThat(afterValue.at("/spec/runTime").asText()).isEqualTo("10m");
  }

  @Test
  void inputPastALimitIsRefused() {
    assertThat(read("#BSUB -R " + "(".repeat(32) + "a" + ")".repeat(32)).notes()).isEmpty();
    assertThatThrownBy(() -> read("#BSUB -R " + "(".repeat(33) + "a" + ")".repeat(33)))
        .hasMessageContaining("32 deep");
    assertThatThrownBy(() -> read("#BSUB -R " + "a&&".repeat(700) + "a"))
        .hasMessageContaining("2048 characters");
  }

  @Test
  void everyRefusalIsGivenAtOnceInTheOrderOfItsLines() {
    String head = "#BSUB -W soon\n#BSUB -gpu -\n#BSUB -J \"open\n#BSUB -m big01 -n 0\n#BSUB -N";

    assertThatThrownBy(() -> read(head))
        .satisfies(
            refusal ->
                assertThat(refusal.getMessage().lines().map(line -> line.substring(0, 13)))
                    .containsExactly(
                        "job.lsf:1: -W",
                        "job.lsf:2: -g",
                        "job.lsf:3: A ",
                        "job.lsf:4: -m",
                        "job.lsf:4: -n",
                        "note: job.lsf"));
  }

  @Test
  void memoryLimitIsNoNeedAndAReservationIsForEachHost() {
    JsonNode spec =
        read("#BSUB -n 8 -M 300GB -R 'rusage[mem=160] span[hosts=1]'")
            .job()
            .manifest()
            .path("spec");

    assertThat(spec.at("/requires/memoryPerRank").asText()).isEqualTo("20Mi");
    assertThat(spec.at("/command/resourceLimits/rss").asLong()).isEqualTo(300L << 30);
  }

  @Test
  void siteThatReservesForEachTaskSaysSo(@TempDir Path folder) {
    var site = SiteFixtures.of(folder, "reservePerTask: true");
    byte[] script = "#BSUB -n 8 -R 'rusage[mem=160] span[hosts=1]'\ntrue".getBytes(UTF_8);

    BatchScript read =
        BatchScriptReader.read(
            "a", script, new SubmitContext(folder, "ann", ScriptFixtures.NOW, null, site));

    assertThat(read.job().manifest().at("/spec/requires/memoryPerRank").asText())
        .isEqualTo("160Mi");
  }

  @Test
  void elementOfAnArrayHasItsOwnFilesAndVariables() {
    BatchJob job = read("#BSUB -J 'Crash[2-8:3,20]%2' -o 100%/%J.%I -cwd run%I").job();

    assertThat(job.name()).isEqualTo("Crash");
    assertThat(job.array()).isEqualTo(new JobArray(List.of(2, 5, 8, 20), 2));
    ObjectNode element = job.manifest("crash", job.array(), 5);
    assertThat(element.at("/spec/command/stdout/path").asText())
        .isEqualTo("/home/ann/run5/100%/crash.5");
    assertThat(ScriptFixtures.variables(element))
        .containsEntry("LSB_JOBINDEX", "5")
        .containsEntry("LSB_JOBINDEX_END", "20")
        .containsEntry("LSB_JOBNAME", "Crash[5]");
  }

  @Test
  void dependenciesAreJoinedByAnd() {
    String line = "#BSUB -w '(done(mesh) && exit(\"2 b\")) && ended( runs[3] ) && last'";

    assertThat(read(line).job().dependencies())
        .containsExactly(
            new ScriptDependency("mesh", null, Outcome.SUCCESS),
            new ScriptDependency("2 b", null, Outcome.FAILURE),
            new ScriptDependency("runs", 3, Outcome.ANY),
            new ScriptDependency("last", null, Outcome.SUCCESS));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          all                      => {A=1, B=2, HOME=/h}
          none                     => {HOME=/h}
          all, ~A                  => {B=2, HOME=/h}
          B, C='x, y'              => {B=2, C=x, y, HOME=/h}
          all, A=/opt:$A:${B}$NONE => {A=/opt:1:2, B=2, HOME=/h}
          """)
  void envNarrowsTheSubmittersVariables(String list, String expected) {
    var exported = read("#BSUB -env \"" + list + "\"").job().environment();

    assertThat(new TreeMap<>(exported.select(Map.of("A", "1", "B", "2", "HOME", "/h"))))
        .hasToString(expected);
  }

  static BatchScript read(String head) {
    return ScriptFixtures.read("job.lsf", head + "\ntrue\n");
  }
}
