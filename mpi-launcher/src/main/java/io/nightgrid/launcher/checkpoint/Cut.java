package io.nightgrid.launcher.checkpoint;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The files of one host that are to be saved, with their lengths at the moment of the dump. What
 * the solver appends later is left out, so a resume doesn't repeat it. A file that it rewrites is
 * saved in a later state, and never half old and half new.
 */
public final class Cut {
  private static final int RETAKES = 50;

  /** A writer that is halfway through a file is likely to show itself within this. */
  private static final Duration STILLNESS = Duration.ofMillis(20);

  private final Path root;
  private final Path aside;
  private final Seat seat;
  private final List<String> folders;
  private final List<Item> items = new ArrayList<>();
  private boolean dumpChanged;

  /** {@code aside} is an empty folder, out of the solver's way, on the same file system. */
  Cut(Path root, Path aside, Seat seat, List<String> folders) {
    this.root = root;
    this.aside = aside;
    this.seat = seat;
    this.folders = folders;
  }

  /** A dump's file is moved aside, so that the solver can write the next however slow the copy. */
  void add(String path, Stamp stamp, Role role, @Nullable Integer rank) throws IOException {
    Path file = root.resolve(path);
    if (role == Role.DUMP) {
      file = Files.move(file, aside.resolve("dump-" + items.size()), ATOMIC_MOVE);
    }
    try {
      items.add(new Item(path, file, Mark.of(file, stamp), role, rank));
    } catch (NoSuchFileException removedBySolver) {
      Log.say("Not saved, because the solver has just removed it: " + path);
    }
  }

  /** Saves a file that is both part of the dump and a result, from a copy that holds still. */
  void addCopyOfDumpFile(String path, Stamp stamp, @Nullable Integer rank) throws IOException {
    Path file = root.resolve(path);
    Path copy = Files.copy(file, aside.resolve("dump-" + items.size()), COPY_ATTRIBUTES);
    dumpChanged |= !Stamp.of(file).equals(stamp);
    items.add(new Item(path, copy, Mark.of(copy, Stamp.of(copy)), Role.OUTPUT, rank));
  }

  /** Says whether no file of the dump was written to before it could be moved aside. */
  boolean holdsDumpAsListed() throws IOException {
    for (Item item : items) {
      if (item.role() == Role.DUMP && !Stamp.of(item.file()).equals(item.mark().stamp())) {
        return false;
      }
    }
    return !dumpChanged;
  }

  /**
   * Does as {@link #upload}, and proves that the store held the journal throughout. Under a mount
   * that has gone the copies would stay on this host, and their commit would prune sound ones.
   */
  public Snapshot uploadBesideJournal(Store store, int number, Snapshot base) throws IOException {
    History.checkHolds(store, number - 1);
    Snapshot snapshot = upload(store, number, base);
    History.checkHolds(store, number - 1);
    return snapshot;
  }

  /**
   * Copies the files to the store, for the manifest of the given number. It may be repeated.
   *
   * @param base committed files; those that have not changed are not copied again
   * @throws IOException also if a file of the dump has changed since the cut
   */
  Snapshot upload(Store store, int number, Snapshot base) throws IOException {
    Map<String, StoredFile> committed = RunDirectory.shareOf(base, seat);
    var files = new ArrayList<StoredFile>();
    for (Item item : items) {
      StoredFile before = committed.get(item.path());
      try {
        files.add(item.isStill(before) ? before : upload(item, store, number, before));
      } catch (NoSuchFileException e) {
        boolean removedBySolver = !Files.exists(item.file());
        if (item.role() == Role.DUMP || !removedBySolver) {
          throw e;
        }
      }
    }
    return new Snapshot(folders, files);
  }

  private StoredFile upload(Item item, Store store, int number, @Nullable StoredFile before)
      throws IOException {
    String key = Keys.file(seat.attempt(), number, seat.host(), item.path());
    Stamp stamp = item.mark().stamp();
    Digest digest = store.upload(item.file(), stamp.size(), key);
    if (item.role() == Role.DUMP && !Stamp.of(item.file()).equals(stamp)) {
      throw new IOException("The solver changed %s while it was copied.".formatted(item.path()));
    }
    if (!item.mark().matches(item.file(), digest)) {
      Path copy = aside.resolve("retake-" + UUID.randomUUID());
      try {
        stamp = retake(item, copy);
        digest = store.upload(copy, stamp.size(), key);
      } finally {
        Files.deleteIfExists(copy);
      }
    }
    int usual = before != null && seat.runs(before.rank()) ? before.rank() : seat.firstRank();
    int rank = item.rank() == null ? usual : item.rank();
    boolean executable = Files.isExecutable(item.file());
    return new StoredFile(
        item.path(), item.role(), rank, key, digest, stamp.modified(), executable);
  }

  /** Gets a sound copy on the local disk, which is quick enough to fit between two rewrites. */
  private static Stamp retake(Item item, Path copy) throws IOException {
    for (int i = 0; i < RETAKES; i++) {
      Mark mark = Mark.of(item.file(), Stamp.of(item.file()));
      Files.copy(item.file(), copy, REPLACE_EXISTING);
      LockSupport.parkNanos(STILLNESS.toNanos());
      if (mark.matches(item.file(), Digest.of(copy, mark.stamp().size()))) {
        return mark.stamp();
      }
    }
    throw new IOException(
        "The solver rewrites %s faster than it can be copied. Have it written less often."
            .formatted(item.path()));
  }

  private record Item(String path, Path file, Mark mark, Role role, @Nullable Integer rank) {
    /** A dump is always copied, so that two checkpoints never hang on one file. */
    boolean isStill(@Nullable StoredFile before) {
      return before != null
          && role != Role.DUMP
          && before.role() == role
          && Stamp.of(before).equals(mark.stamp());
    }
  }
}
