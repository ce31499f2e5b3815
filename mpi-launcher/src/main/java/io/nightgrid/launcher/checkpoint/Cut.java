package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of one host that are to be saved, with their lengths at the moment of the dump. What
 * the solver appends later is left out, so a resume doesn't repeat it.
 */
public final class Cut {
  private final Path root;
  private final Seat seat;
  private final List<String> folders;
  private final List<Item> items = new ArrayList<>();

  Cut(Path root, Seat seat, List<String> folders) {
    this.root = root;
    this.seat = seat;
    this.folders = folders;
  }

  void add(String path, Stamp stamp, Role role, @Nullable Integer rank) {
    items.add(new Item(path, stamp, role, rank));
  }

  /**
   * Copies the files to the store, for the manifest of the given number.
   *
   * @param base committed files; those that have not changed are not copied again
   * @throws IOException also if a file of the dump has changed since the cut
   */
  public Snapshot upload(Store store, int number, Snapshot base) throws IOException {
    Map<String, StoredFile> committed = RunDirectory.shareOf(base, seat);
    var files = new ArrayList<StoredFile>();
    for (Item item : items) {
      StoredFile before = committed.get(item.path());
      try {
        files.add(item.isStill(before) ? before : upload(item, store, number, before));
      } catch (NoSuchFileException e) {
        boolean removedBySolver = !Files.exists(root.resolve(item.path()));
        if (item.role() == Role.DUMP || !removedBySolver) {
          throw e;
        }
      }
    }
    return new Snapshot(folders, files);
  }

  private StoredFile upload(Item item, Store store, int number, @Nullable StoredFile before)
      throws IOException {
    Path file = root.resolve(item.path());
    String key = Keys.file(seat.attempt(), number, seat.host(), item.path());
    Digest digest = store.upload(file, item.stamp().size(), key);
    if (item.role() == Role.DUMP && !Stamp.of(file).equals(item.stamp())) {
      throw new IOException("The solver changed %s while it was copied.".formatted(item.path()));
    }
    int usual = before != null && seat.runs(before.rank()) ? before.rank() : seat.firstRank();
    int rank = item.rank() == null ? usual : item.rank();
    return new StoredFile(
        item.path(),
        item.role(),
        rank,
        key,
        digest,
        item.stamp().modified(),
        Files.isExecutable(file));
  }

  private record Item(String path, Stamp stamp, Role role, @Nullable Integer rank) {
    /** A dump is always copied, so that two checkpoints never hang on one file. */
    boolean isStill(@Nullable StoredFile before) {
      return before != null
          && role != Role.DUMP
          && before.role() == role
          && Stamp.of(before).equals(stamp);
    }
  }
}
