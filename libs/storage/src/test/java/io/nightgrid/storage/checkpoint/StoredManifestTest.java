package io.nightgrid.storage.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.wire.VersionedJson;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The sample is a GROMACS job's checkpoint. It is never edited, and every release must read it. */
class StoredManifestTest {
  @Test
  void versionTwoOpensWhole() throws Exception {
    String line = Files.readString(Path.of("src/test/resources/stored/v2/manifest.json"));

    CheckpointManifest manifest =
        VersionedJson.read(line, CheckpointManifest.class, CheckpointManifest.VERSION);

    assertThat(CheckpointManifest.isIntact(line)).isTrue();
    assertThat(manifest.serialize()).isEqualTo(line);
  }
}
