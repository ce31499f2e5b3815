package io.nightgrid.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
  @TempDir Path folder;

  @Test
  void failedWriteLeavesTheOldTextAndNoDraft() throws IOException {
    Path file = folder.resolve("state");
    AtomicFiles.writeDurably(file, "old");
    AtomicFiles.DraftWriter failing =
        draft -> {
          Files.writeString(draft, "half");
          throw new IOException("No space left on device");
        };

    assertThatIOException().isThrownBy(() -> AtomicFiles.replace(file, failing));

    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("state");
  }

  @Test
  void privateFileReplacesReadableOne() throws IOException {
    Path file = Files.writeString(folder.resolve("key"), "old");

    AtomicFiles.replace(file, draft -> AtomicFiles.createPrivate(draft, new byte[] {1}));

    assertThat(file).hasBinaryContent(new byte[] {1});
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
