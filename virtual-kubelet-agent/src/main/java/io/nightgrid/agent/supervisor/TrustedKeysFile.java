package io.nightgrid.agent.supervisor;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.signing.TrustedOrderKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The order keys that this host trusts. Rotations are kept on disk, so that whoever can edit the
 * Node can't bring a retired key back by removing them.
 */
public final class TrustedKeysFile {
  private static final Logger LOG = LoggerFactory.getLogger(TrustedKeysFile.class);

  private final Path file;
  private volatile TrustedOrderKeys keys;
  private @Nullable String offered;

  /** Fails if the file is damaged, because to go on would be to trust the retired keys again. */
  public TrustedKeysFile(List<PublicKey> given, Path file) throws IOException {
    this.file = file;
    keys = TrustedOrderKeys.of(given);
    try {
      if (Files.exists(file)) {
        keys = keys.withRotations(KeyRotationChain.parse(Files.readString(file)));
      }
    } catch (WireFormatException e) {
      throw new IOException(
          "%s: %s Delete the file, and the agent learns the keys from its Node again."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  /** Returns the keys without touching the disk. */
  public List<PublicKey> validAt(Instant now) {
    return keys.validAt(now);
  }

  /** Takes a chain's JSON, or null for none. It applies at once, even if it can't be saved. */
  public synchronized void applyRotations(@Nullable String json) {
    if (json == null || json.equals(offered)) {
      return;
    }
    offered = json;
    try {
      KeyRotationChain before = keys.rotationChain();
      keys = keys.withRotations(KeyRotationChain.parse(json));
      if (!keys.rotationChain().equals(before)) {
        LOG.info("The operator has replaced its order key");
        AtomicFiles.writeDurably(file, VersionedJson.write(keys.rotationChain()));
      }
    } catch (WireFormatException e) {
      LOG.warn(
          "The Node's annotation {} is ignored. {}", KeyRotationChain.ANNOTATION, e.getMessage());
    } catch (IOException e) {
      LOG.warn("The order keys can't be saved in {}: {}", file, e.toString());
    }
  }
}
