package io.nightgrid.launcher.checkpoint;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.nightgrid.launcher.FileModes;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.Lineage;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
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

  private final Path aside;
  private final Seat seat;
  private final List<StoredEntry> entries;
  private final List<Item> items = new ArrayList<>();
  private final List<String> unsaved = new ArrayList<>();
  private boolean dumpChanged;

  /** {@code aside} is an empty folder, out of the solver's way, on the same file system. */
  Cut(Path aside, Seat seat, List<StoredEntry> entries) {
    this.aside = aside;
    this.seat = seat;
    this.entries = entries;
  }

  /** A dump's file is moved aside, so that the solver can write the next however slow the copy. */
  void add(Source source, Role role) throws IOException {
    Path file = source.file();
    if (role == Role.DUMP) {
      file = Files.move(file, aside.resolve("dump-" + items.size()), ATOMIC_MOVE);
    }
    try {
      items.add(new Item(source, file, Mark.of(file, source.stamp()), role, FileModes.of(file)));
    } catch (NoSuchFileException removedBySolver) {
      Log.say("Not saved, because the solver has just removed it: " + source.path());
    }
  }

  /** Saves a file that is both part of the dump and a result, from a copy that holds still. */
  void addCopyOfDumpFile(Source source) throws IOException {
    Path copy = Files.copy(source.file(), aside.resolve("dump-" + items.size()), COPY_ATTRIBUTES);
    dumpChanged |= !Stamp.of(source.file()).equals(source.stamp());
    Mark mark = Mark.of(copy, Stamp.of(copy));
    items.add(new Item(source, copy, mark, Role.OUTPUT, FileModes.of(copy)));
  }

  /** Records, in a sentence for the user, that outputs are missing. */
  void addUnsaved(String what) {
    Log.note(what);
    unsaved.add(what);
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
    var continuity = new OutputContinuity(seat.attempt());
    for (Item item : items) {
      StoredFile before = committed.get(item.path());
      try {
        if (before != null && item.isStill(before)) {
          files.add(before.withMode(item.mode()));
        } else {
          String key = Keys.file(seat.attempt(), number, seat.host(), item.path());
          files.add(upload(item, store, key, before, continuity));
        }
      } catch (NoSuchFileException e) {
        boolean removedBySolver = !Files.exists(item.file());
        if (item.role() == Role.DUMP || !removedBySolver) {
          throw e;
        }
      }
    }
    files.addAll(continuity.keptBeside(files, base));
    Lineage lineage = base.lineage().with(new Lineage.Commit(seat.attempt(), number));
    return new Snapshot(
        entries, files, lineage, Stream.concat(base.unsaved().stream(), unsaved.stream()).toList());
  }

  private StoredFile upload(
      Item item, Store store, String key, @Nullable StoredFile before, OutputContinuity continuity)
      throws IOException {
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
    int rank = Objects.requireNonNullElse(item.source().rank(), usual);
    WritePattern pattern = item.source().presumed();
    String firstHalf = null;
    if (item.role() == Role.OUTPUT) {
      pattern = continuity.compare(before, item.source(), item.file(), digest.size());
      firstHalf = OutputContinuity.firstHalfOf(item.file(), digest.size(), pattern);
    }
    return new StoredFile(
        item.path(),
        item.role(),
        rank,
        key,
        digest,
        stamp.modified(),
        false,
        item.mode(),
        pattern,
        firstHalf);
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

  /**
   * A listed file.
   *
   * @param path under which it is saved
   * @param rank null if it follows the host that has written it
   * @param presumed how it is written, as far as is known without looking at it
   * @param atStart as the solver found it when it last started; null if it wasn't there
   */
  record Source(
      String path,
      Path file,
      Stamp stamp,
      @Nullable Integer rank,
      WritePattern presumed,
      @Nullable Stamp atStart) {}

  private record Item(Source source, Path file, Mark mark, Role role, int mode) {
    String path() {
      return source.path();
    }

    /** A dump is always copied, so that two checkpoints never hang on one file. */
    boolean isStill(StoredFile before) {
      return role != Role.DUMP && before.role() == role && Stamp.of(before).equals(mark.stamp());
    }
  }
}
