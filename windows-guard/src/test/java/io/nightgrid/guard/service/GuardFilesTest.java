package io.nightgrid.guard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.policy.OwnerPreferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardFilesTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "\0\0\0", "{\"version\":1,\"pausedUn", "{\"version\":99}"})
  void damagedFilesLeaveTheDesktopPausedAndItsWindowClosed(String text, @TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("preferences.json"), text);
    Files.writeString(folder.resolve("policy.json"), text);

    var files = new GuardFiles(folder);

    assertThat(files.preferences().isPaused(Instant.now())).isTrue();
    assertThat(files.policy()).isNull();
  }

  @Test
  void preferenceThatCouldNotBeSavedIsSavedWhenItIsRepeated(@TempDir Path folder)
      throws IOException {
    Path missing = folder.resolve("state");
    var files = new GuardFiles(missing);
    OwnerPreferences paused = files.preferences().withPause(Instant.parse("2099-01-01T00:00:00Z"));
    assertThatThrownBy(() -> files.setPreferences(paused)).isInstanceOf(IOException.class);
    Files.createDirectory(missing);

    files.setPreferences(paused);

    assertThat(new GuardFiles(missing).preferences()).isEqualTo(paused);
  }
}
