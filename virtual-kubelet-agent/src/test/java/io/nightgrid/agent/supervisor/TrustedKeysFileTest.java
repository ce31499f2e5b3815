package io.nightgrid.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.signing.KeyRotation;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustedKeysFileTest {
  private static final Instant NOW = Instant.parse("2026-03-02T20:00:00Z");
  private static final KeyPair OLD = OrderSigningKeys.generate();
  private static final PublicKey NEW = OrderSigningKeys.generate().getPublic();
  private static final String ROTATIONS =
      VersionedJson.write(new KeyRotationChain(List.of(KeyRotation.sign(OLD, NEW, NOW))));

  @TempDir Path folder;

  @Test
  void retiredKeyStaysRetiredAfterARestartWhateverTheNodeSays() throws IOException {
    start(OLD.getPublic()).applyRotations(ROTATIONS);

    TrustedKeysFile restarted = start(OLD.getPublic());
    restarted.applyRotations(null);
    restarted.applyRotations("{\"version\":1,\"successions\":[]}");
    restarted.applyRotations("{\"version\":1,\"successions\":[null]}");
    restarted.applyRotations("rubbish");

    assertThat(restarted.validAt(NOW)).containsExactly(NEW);
  }

  @Test
  void newJoinFileEndsAllTrustThatCameFromTheOldOne() throws IOException {
    start(OLD.getPublic()).applyRotations(ROTATIONS);
    PublicKey unrelated = OrderSigningKeys.generate().getPublic();

    assertThat(start(unrelated).validAt(NOW)).containsExactly(unrelated);
  }

  @Test
  void damagedFileStopsTheStart() throws IOException {
    Files.writeString(folder.resolve("keys.json"), ROTATIONS.substring(0, 40));

    assertThatThrownBy(() -> start(OLD.getPublic()))
        .hasMessageContainingAll("keys.json", "damaged", "Delete the file");
  }

  private TrustedKeysFile start(PublicKey given) throws IOException {
    return new TrustedKeysFile(List.of(given), folder.resolve("keys.json"));
  }
}
