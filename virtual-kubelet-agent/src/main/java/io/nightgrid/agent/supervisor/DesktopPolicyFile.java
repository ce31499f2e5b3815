package io.nightgrid.agent.supervisor;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The desktop's policy, kept on disk so that it holds with the cluster down. */
public final class DesktopPolicyFile {
  private static final Logger LOG = LoggerFactory.getLogger(DesktopPolicyFile.class);

  private final Path file;
  private volatile @Nullable DesktopPolicy policy;
  private @Nullable String text;

  public DesktopPolicyFile(Path file) {
    this.file = file;
    try {
      if (Files.exists(file)) {
        parse(Files.readString(file));
      }
    } catch (IOException e) {
      LOG.warn("{} can't be read, so the window is closed: {}", file, e.toString());
    }
  }

  /** Returns the policy without touching the disk. None means closed. */
  public Optional<DesktopPolicy> current() {
    return Optional.ofNullable(policy);
  }

  /** Takes the policy's JSON, or null for none. It applies at once, even if it can't be saved. */
  public synchronized void replace(@Nullable String json) {
    if (Objects.equals(json, text)) {
      return;
    }
    parse(json);
    try {
      // An old policy must not come back after a restart because the new one couldn't be written.
      Files.deleteIfExists(file);
      if (json != null) {
        AtomicFiles.writeDurably(file, json);
      }
    } catch (IOException e) {
      LOG.warn("The policy can't be saved in {}: {}", file, e.toString());
    }
  }

  private void parse(@Nullable String json) {
    text = json;
    try {
      policy = json == null ? null : DesktopPolicy.parse(json);
    } catch (WireFormatException e) {
      policy = null;
      LOG.warn("The window is closed for want of a policy. {}", e.getMessage());
    }
  }
}
