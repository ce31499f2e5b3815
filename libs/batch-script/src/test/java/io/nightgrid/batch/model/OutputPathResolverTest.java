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

  private ObjectNode resolve(String options) {
    byte[] script = ("#BSUB " + options + "\ntrue\n").getBytes(UTF_8);
    ObjectNode job =
        BatchScriptReader.read("a", script, ScriptFixtures.in(folder)).job().manifest();
    OutputPathResolver.resolve(job);
    return job;
  }
}
