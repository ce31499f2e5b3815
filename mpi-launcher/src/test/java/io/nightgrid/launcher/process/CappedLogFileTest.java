package io.nightgrid.launcher.process;

import static io.nightgrid.launcher.process.CappedLogFile.HEAD_BYTES;
import static io.nightgrid.launcher.process.CappedLogFile.TAIL_BYTES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CappedLogFileTest {
  private static final int ROOM = 10;

  @ParameterizedTest
  @ValueSource(ints = {0, 7, TAIL_BYTES, TAIL_BYTES + 1, 2 * TAIL_BYTES + 5})
  void fileStopsAtItsCapAndGetsTheEndOnce(int pastCap, @TempDir Path folder) throws Exception {
    Path path = folder.resolve("nightgrid.log");
    try (var earlierAttempts = new RandomAccessFile(path.toFile(), "rw")) {
      earlierAttempts.setLength(HEAD_BYTES - ROOM);
    }
    byte[] output = new byte[ROOM + pastCap];
    new Random(1).nextBytes(output);

    var file = new CappedLogFile(path);
    file.write(output, output.length);
    assertThat(path).hasSize(HEAD_BYTES);
    file.close();
    file.close();

    int lost = Math.max(0, pastCap - TAIL_BYTES);
    String text = new String(output, ISO_8859_1);
    String expected =
        text.substring(0, ROOM)
            + (lost > 0 ? "\nnightgrid: " + lost + " bytes are left out here.\n" : "")
            + text.substring(ROOM + lost);
    try (var in = Files.newInputStream(path)) {
      in.skipNBytes(HEAD_BYTES - ROOM);
      assertThat(Arrays.mismatch(in.readAllBytes(), expected.getBytes(ISO_8859_1))).isEqualTo(-1);
    }
  }
}
