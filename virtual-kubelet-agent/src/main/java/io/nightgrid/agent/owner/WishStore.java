package io.nightgrid.agent.owner;

import io.nightgrid.agent.availability.Wishes;
import io.nightgrid.agent.host.StateFile;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The owner's wishes, kept on disk so that they outlast a restart. */
public final class WishStore {
  private static final Logger LOG = LoggerFactory.getLogger(WishStore.class);

  private final Path file;
  private volatile Wishes wishes;

  public WishStore(Path file) {
    this.file = file;
    this.wishes = load(file);
  }

  public Wishes current() {
    return wishes;
  }

  /** The wishes hold at once, also if this throws because they can't be saved. */
  void replace(Wishes next, Consumer<Wishes> onChange) throws IOException {
    wishes = next;
    onChange.accept(next);
    StateFile.write(file, VersionedJson.write(next));
  }

  private static Wishes load(Path file) {
    try {
      return Files.notExists(file)
          ? Wishes.NONE
          : VersionedJson.read(Files.readString(file), Wishes.class, Wishes.VERSION);
    } catch (IOException | WireFormatException e) {
      // The file may have held a pause, and the owner comes first.
      LOG.warn(
          "{} can't be read, so the desktop is paused until \"nightgrid-desktop resume\": {}",
          file,
          e.getMessage());
      return Wishes.NONE.withPause(Instant.now().plus(Requests.LONGEST_PAUSE));
    }
  }
}
