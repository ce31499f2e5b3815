package io.nightgrid.operator.license;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LicenseQueryCommandTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void numberIsReadWhateverSpaceSurroundsIt() throws Exception {
    script("printf ' %s\\r\\n\\n' \"$1\"");

    assertThat(LicenseQueryCommand.freeSeats(folder, List.of("seats", "96"), PATIENCE))
        .isEqualTo(96);
  }

  @ParameterizedTest
  @CsvSource({
    "echo many, must print the number",
    "echo -1, must print the number",
    "echo 5; exit 3, exit code 3"
  })
  void anyOtherAnswerIsAProblem(String body, String words) throws IOException {
    script(body);

    assertThatThrownBy(() -> LicenseQueryCommand.freeSeats(folder, List.of("seats"), PATIENCE))
        .hasMessageContaining(words);
  }

  @Test
  void hungCommandIsGivenUp() throws IOException {
    script("exec sleep 600");

    assertThatThrownBy(
            () -> LicenseQueryCommand.freeSeats(folder, List.of("seats"), Duration.ofMillis(200)))
        .hasMessageContaining("no answer");
  }

  @Test
  void onlyProgramsInTheFolderAreRun() throws IOException {
    script("echo 1");
    Path inner = Files.createDirectory(folder.resolve("inner"));

    for (String name : List.of("seats", "../seats", folder.resolve("seats").toString())) {
      assertThatThrownBy(() -> LicenseQueryCommand.freeSeats(inner, List.of(name), PATIENCE))
          .hasMessageContaining("has no program");
    }
  }

  private void script(String body) throws IOException {
    Path file = Files.writeString(folder.resolve("seats"), "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
