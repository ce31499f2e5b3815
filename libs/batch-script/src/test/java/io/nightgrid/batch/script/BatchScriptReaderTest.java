package io.nightgrid.batch.script;

import static io.nightgrid.batch.ScriptFixtures.CONTEXT;
import static io.nightgrid.batch.ScriptFixtures.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.SiteFixtures;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchScriptReaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "#BSUB -J door\n#BSUB -n 4\n#BSUB -o out\n",
        "#SBATCH -J door\n#SBATCH -n 4\n#SBATCH -o out\n"
      })
  void scriptAsPeopleSaveItGivesTheSameJob(String directives) {
    String clean = "#!/bin/sh\n" + directives + "./solve\n";
    BatchScript expected = read("job.sh", clean);
    String windows = clean.replace("\n", "\r\n");

    for (String saved :
        List.of(
            windows,
            "\uFEFF" + clean,
            "\uFEFF\r\n \r\n" + windows,
            clean.replace('\n', '\r'),
            "\n\n" + clean)) {
      assertThat(BatchScriptReader.isScript("job.sh", saved.getBytes(UTF_8))).isTrue();
      assertThat(read("job.sh", saved).job()).isEqualTo(expected.job());
      assertThat(read("job.sh", saved).content().bytes()).isEqualTo(clean.getBytes(UTF_8));
    }
    assertThat(read("job.sh", clean.replace("\n", " \n\n\t\n")).job()).isEqualTo(expected.job());
    assertThat(expected.job().manifest().at("/spec/ranks").asInt()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#BSUB", "#SBATCH"})
  void bytesOfAnyEncodingReachTheShellUnchanged(String prefix) {
    byte[] script =
        ("#!/bin/sh\n" + prefix + " -n 2 # für Größe\n# Maß\u0085\necho 'é\r'\n")
            .getBytes(ISO_8859_1);

    BatchScript read = BatchScriptReader.read("job.sh", script, CONTEXT);

    assertThat(read.content().bytes()).isEqualTo(script);
    assertThat(read.notes()).isEmpty();
  }

  @Test
  void fileNameThatIsNotUtf8IsRefused() {
    byte[] script = "#BSUB -o Maß.out\ntrue".getBytes(ISO_8859_1);

    assertThatThrownBy(() -> BatchScriptReader.read("a", script, CONTEXT))
        .hasMessageContaining("not in UTF-8");
  }

  @ParameterizedTest
  @CsvSource({
    "#PBS -l nodes=2, PBS",
    "#$ -pe mpi 8, Grid Engine",
    "# @ job_type = parallel, LoadLeveler"
  })
  void scriptOfAnotherSystemIsRefusedByName(String directive, String system) {
    String script = "#!/bin/sh\n" + directive + "\n./solve\n";

    assertThat(BatchScriptReader.isScript("run", script.getBytes(UTF_8))).isTrue();
    assertThatThrownBy(() -> read("run.lsf", script))
        .hasMessageContaining("is a " + system + " script");
  }

  @Test
  void scriptInUtf16IsRefusedAndNotTakenForADeck() {
    byte[] script = "#SBATCH -n 2\ntrue\n".getBytes(UTF_16);

    assertThat(BatchScriptReader.isScript("run", script)).isTrue();
    assertThatThrownBy(() -> BatchScriptReader.read("run", script, CONTEXT))
        .hasMessageContaining("UTF-16");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*KEYWORD\n$# - title\n*END\n", "# bsub < job.lsf\nunits lj\n", ""})
  void deckIsNoScript(String deck) {
    assertThat(BatchScriptReader.isScript("main.k", deck.getBytes(UTF_8))).isFalse();
  }

  @Test
  void scriptForSeveralSystemsIsReadAsOneAndSaysSo() {
    String script = "#PBS -l nodes=9\n#SBATCH -n 2\n#BSUB -n 3\ntrue\n";

    assertThat(read("a.sh", script).job().manifest().at("/spec/ranks").asInt()).isEqualTo(2);
    assertThat(read("a.lsf", script).job().manifest().at("/spec/ranks").asInt()).isEqualTo(3);
    assertThat(read("a.sh", script).notes())
        .hasSize(2)
        .allMatch(note -> note.contains("those for Slurm are read"));
  }

  @Test
  void onlyLaunchersThatAJobLacksAreNoted() {
    String script = "#BSUB -n 2\nmpirun.lsf a\nblaunch b\nsrun c\ntime jsrun -n 2 d\nbsub <next\n";

    assertThat(read("a", script).notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("a:5: Nightgrid has no jsrun"),
            note -> assertThat(note).startsWith("a:6: bsub doesn't reach Nightgrid"));
  }

  @Test
  void scriptOfOneMebibyteFitsAndALargerOneIsRefused(@TempDir Path folder) {
    String start = "#!/bin/sh\n";
    String end = "\n#SBATCH -n 2\ntrue\n";
    String script = start + "#".repeat(ScriptText.MAX_BYTES - start.length() - end.length()) + end;
    Path fits = SiteFixtures.write(folder.resolve("fits"), script);
    Path larger = SiteFixtures.write(folder.resolve("larger"), script + "\n");

    assertThat(BatchScriptReader.isScript(fits)).isTrue();
    assertThat(BatchScriptReader.read(fits, CONTEXT).content().bytes()).hasSize(1 << 20);
    assertThatThrownBy(() -> BatchScriptReader.read(larger, CONTEXT)).hasMessageContaining("1 MiB");
  }
}
