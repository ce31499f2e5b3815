package io.nightgrid.guard.service;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.OwnerCommandParser;
import io.nightgrid.protocol.policy.OwnerPreferences;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Objects;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The owner's preferences and the pool's policy, which must hold while the agent is off. */
final class GuardFiles {
  private static final Logger LOG = Logger.getLogger("guard");

  private final Path preferencesFile;
  private final Path policyFile;
  private volatile OwnerPreferences preferences = OwnerPreferences.NONE;
  private volatile boolean unsaved;
  private volatile @Nullable DesktopPolicy policy;

  GuardFiles(Path folder) {
    preferencesFile = folder.resolve("preferences.json");
    policyFile = folder.resolve("policy.json");
    try {
      if (!Files.notExists(preferencesFile)) {
        preferences =
            VersionedJson.read(
                Files.readString(preferencesFile),
                OwnerPreferences.class,
                OwnerPreferences.VERSION);
      }
    } catch (IOException | WireFormatException e) {
      // The file may have held a pause, and the owner comes first.
      LOG.warning("The desktop is paused until \"nightgrid-desktop resume\": " + e);
      preferences = preferences.withPause(Instant.now().plus(OwnerCommandParser.MAX_PAUSE));
    }
    try {
      policy = DesktopPolicy.parse(Files.readString(policyFile));
    } catch (IOException | WireFormatException e) {
      LOG.info("The window is closed until the agent has fetched a policy.");
    }
  }

  OwnerPreferences preferences() {
    return preferences;
  }

  @Nullable DesktopPolicy policy() {
    return policy;
  }

  /** They apply at once, also if this throws because they can't be saved. */
  void setPreferences(OwnerPreferences next) throws IOException {
    if (unsaved || !next.equals(preferences)) {
      preferences = next;
      unsaved = true;
      save(preferencesFile, next);
      unsaved = false;
    }
  }

  void setPolicy(@Nullable DesktopPolicy next) {
    if (!Objects.equals(next, policy)) {
      policy = next;
      try {
        Files.deleteIfExists(policyFile);
        if (next != null) {
          save(policyFile, next);
        }
      } catch (IOException e) {
        LOG.warning("The policy can't be saved: " + e);
      }
    }
  }

  /** The draft has a fixed name, since Java can take many seconds for its first random one here. */
  private static void save(Path file, Object value) throws IOException {
    Path draft = Path.of(file + ".draft");
    Files.writeString(draft, VersionedJson.write(value), CREATE, TRUNCATE_EXISTING, SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
