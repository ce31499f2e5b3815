package io.nightgrid.batch.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.TranslatedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LsfScriptReaderTest {
  private static final Path HOME = Path.of("/home/ann");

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
          -M 2048000                           => /spec/requires/memoryPerRank   => 2000Mi
          -M 1.5gb!                            => /spec/requires/memoryPerRank   => 1536Mi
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
    TranslatedJob read = read("#BSUB " + options);

    assertThat(read.job().at(pointer).asText()).isEqualTo(value);
    assertThat(read.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -N                          => -N: Ignored
          -u ann@example.org          => no mail
          -x                          => may be shared
          -n 1,8                      => the minimum
          -n 8                        => span[hosts=1]
          -q "a b"                    => the first is used
          -W 10/ref01                 => not scaled
          -M 4000                     => read as KB
          -L /bin/tcsh                => Ignored
          -o $HOME/out                => No shell reads
          -P "a b"                    => Ignored
          -R "ut<0.5"                 => ut is ignored
          -R "order[r1m]"             => order is ignored
          -R "rusage[dyna=1]"         => dyna is not reserved
          -R "rusage[mem=1||mem=2]"   => first alternative
          -R "same[rack]"             => rack
          """)
  void whatAJobCanDoWithoutIsWarnedOfByLine(String options, String words) {
    assertThat(read("\n#BSUB " + options).warnings())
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
          -w "done(1)"                    => -w: Nightgrid can't honour
          -outdir x                       => -outdir
          -J "a[1-10]%2"                  => job arrays
          -n 0                            => from 1 to 4096
          -n 8,4                          => below the minimum
          -q -n 4                         => no value
          -W 1:00:00                      => no seconds
          -M lots                         => no size
          -J two words                    => "words" is no option
          -J "open                        => never closed
          -J “curly”                      => curly
          –n 4                            => plain -
          -f "a>b"                        => blanks round
          -R "mem>1 || swp>1"             => mem>1||swp>1
          -R "hname!='ws-01'"             => hname!=ws-01
          -R "ngpus>0"                    => ngpus>0
          -R "mem>1/0"                    => No host has such a size
          -R "type==a && type==b"         => No host is both
          -R "select[(mem>1]"             => Match its brackets
          -R "select[a] junk"             => "junk" is no section
          -R "span[hosts=2]"              => this span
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
    TranslatedJob read =
        read(
            "#BSUB -q a -o a -W 1 -c 1 -M 1G -n 1\necho\n # BSUB -q b -oo b -W 2 \\\n -c 2 -M 2G -n 2");

    JsonNode spec = read.job().path("spec");
    assertThat(spec.at("/queueName").asText()).isEqualTo("b");
    assertThat(spec.at("/command/stdout/path").asText()).isEqualTo("b");
    assertThat(spec.at("/runTime").asText()).isEqualTo("1m");
    assertThat(spec.at("/cpuTime").asText()).isEqualTo("1m");
    assertThat(spec.at("/requires/memoryPerRank").asText()).isEqualTo("1Gi");
    assertThat(spec.at("/ranks").asInt()).isEqualTo(1);
    assertThat(read.warnings())
        .hasSize(6)
        .contains("job.lsf:1: -q \"a\": Ignored. As in LSF, the last one holds, at job.lsf:3.");
  }

  @Test
  void commentsAreNoDirectivesButSmallLettersAreAMistake() {
    assertThat(read("##BSUB -w x\n# BSUB options follow\n# bsub < job.lsf").warnings()).isEmpty();
    assertThatThrownBy(() -> read("#bsub -n 4")).hasMessageContaining("capitals");
  }

  @Test
  void backslashContinuesADirectiveButNotItsComment() {
    JsonNode afterComment = read("#BSUB -q a # see C:\\\n#BSUB -W 10").job();
    JsonNode afterValue = read("#BSUB -J 'run #2' \\\n -W 10").job();

    assertThat(afterComment.at("/spec/runTime").asText()).isEqualTo("10m");
    assertThat(afterValue.at("/spec/runTime").asText()).isEqualTo("10m");
  }

  @Test
  void inputPastALimitIsRefused(@TempDir Path folder) {
    assertThat(read("#BSUB -R " + "(".repeat(32) + "a" + ")".repeat(32)).warnings()).isEmpty();
    assertThatThrownBy(() -> read("#BSUB -R " + "(".repeat(33) + "a" + ")".repeat(33)))
        .hasMessageContaining("32 deep");
    assertThatThrownBy(() -> read("#BSUB -R " + "a&&".repeat(700) + "a"))
        .hasMessageContaining("2048 characters");
    Path large = SiteFixtures.write(folder.resolve("large.lsf"), "true\n".repeat(7000));
    assertThatThrownBy(() -> LsfScriptReader.read(large, HOME, List.of()))
        .hasMessageContaining("32 KiB");
  }

  @Test
  void scriptSavedOnWindowsGivesTheSameJob(@TempDir Path folder) throws IOException {
    Path example = SiteFixtures.EXAMPLE.resolveSibling("job.lsf");
    Path saved =
        SiteFixtures.write(
            folder.resolve("job.sh"), "\uFEFF" + Files.readString(example).replace("\n", "\r\n"));

    assertThat(LsfScriptReader.isScript(saved)).isTrue();
    assertThat(LsfScriptReader.isScript(SiteFixtures.EXAMPLE)).isFalse();
    assertThat(LsfScriptReader.read(saved, HOME, List.of()))
        .isEqualTo(LsfScriptReader.read(example, HOME, List.of()));
  }

  static TranslatedJob read(String head) {
    return LsfScriptReader.read(
        "job.lsf", head + "\ntrue\n", HOME, List.of(), SiteFixtures.DEFAULT);
  }
}
