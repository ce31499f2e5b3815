package io.nightgrid.batch.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.ScriptFixtures;
import io.nightgrid.batch.SiteFixtures;
import io.nightgrid.batch.script.BatchScriptReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputPathResolverTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "-o ., ./%J.out, ./%J.out",
    "-o logs -e logs, logs/%J.out, logs/%J.out",
    "-o out -e logs, out, logs/%J.err",
    "-o new/out -e /dev/null, new/out, /dev/null"
  })
  void streamThatNamesAFolderGetsAFileInIt(String options, String out, String err)
      throws IOException {
    Files.createDirectory(folder.resolve("logs"));

    ObjectNode job = resolve(options);

    assertThat(job.at("/spec/command/stdout/path").asText()).isEqualTo(out);
    assertThat(job.at("/spec/command/stderr/path").asText()).isEqualTo(err);
  }

  @Test
  void eachFileThatCannotBeWrittenIsNamed() {
    SiteFixtures.write(folder.resolve("plain"), "");

    assertThatThrownBy(() -> resolve("-o plain/out -e plain/more/err"))
        .hasMessageContainingAll("plain/out", "plain/more/err", "plain is no folder");
  }

  @ParameterizedTest
  @CsvSource({
    "-o /tmp/x.out, /tmp/x.out",
    "-e /dev/./shm/err, /dev/shm/err",
    "-cwd /var/tmp/run, /var/tmp/run",
    "-cwd /tmp, /tmp",
    "-f \"/var/tmp/kept < made\", /var/tmp/kept"
  })
  void placeThatIsRemovedWithTheJobIsRefused(String options, String place) {
    String lost = "writes to " + place + " would be lost";

    assertThatThrownBy(() -> resolve(options)).hasMessageContaining(lost);
    assertThatThrownBy(() -> OutputPathResolver.resolveForOtherUser(read(options, folder)))
        .hasMessageContaining(lost);
  }

  @ParameterizedTest
  @CsvSource({
    "-o out, /tmp/site/job/out",
    "-o /tmp/site/home/out, /tmp/site/home/out",
    "-o /tmpfiles/out, /tmpfiles/out",
    "-o out -f \"kept < /tmp/made\", /tmp/site/job/out"
  })
  void placeThatOutlastsTheJobIsTaken(String options, Path file) {
    ObjectNode job = read(options, Path.of("/tmp/site/job"));

    OutputPathResolver.resolveForOtherUser(job);

    assertThat(OutputPathResolver.streamFiles(job)).containsExactly(file);
  }

  private static ObjectNode read(String options, Path from) {
    byte[] script = ("#BSUB " + options + "\ntrue\n").getBytes(UTF_8);
    return BatchScriptReader.read("a", script, ScriptFixtures.in(from)).job().manifest();
  }

  private ObjectNode resolve(String options) {
    ObjectNode job = read(options, folder);
    OutputPathResolver.resolve(job);
    return job;
  }
}
