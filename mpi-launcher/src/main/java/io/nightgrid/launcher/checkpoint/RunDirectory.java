package io.nightgrid.launcher.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.store.PathAttributes;
import io.nightgrid.launcher.store.PathAttributes.FileType;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One host's private copy of the job's folder, in which its ranks work. */
public final class RunDirectory {
  /** The name of a dump whose files go to every host, unless their names give them a rank. */
  public static final String START_DUMP = "start";

  /** The name of the dump of a solver that has finished. It is saved even if it is not whole. */
  public static final String END_DUMP = "end";

  private final Path root;
  private final Path aside;
  private final Path workDir;
  private final Seat seat;
  private final Optional<DumpProtocol> dumps;
  private final Map<String, Stamp> inputs = new HashMap<>();
  private final Set<String> givenEntries = new HashSet<>();
  private final Map<String, Stamp> atStart = new HashMap<>();

  public RunDirectory(Path root, Path workDir, Seat seat, Optional<DumpProtocol> dumps) {
    this.root = root;
    this.aside = root.resolveSibling(root.getFileName() + "-aside");
    this.workDir = workDir;
    this.seat = seat;
    this.dumps = dumps;
  }

  /** Fills the directory for a start from the beginning. */
  public void stage(Filler filler) throws IOException, JobException {
    empty();
    filler.fill();
    try {
      Listing staged = list().whole();
      inputs.putAll(staged.files());
      givenEntries.addAll(staged.entries().keySet());
    } catch (Listing.IncompleteException e) {
      throw new JobException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Restores a checkpoint, which counts as damaged only if the store still shows its manifest. */
  public void resume(Manifest checkpoint, Store store) throws IOException, DamagedException {
    History.checkHolds(store, checkpoint.number());
    try {
      restore(checkpoint.snapshot(), store);
    } catch (DamagedException e) {
      History.checkHolds(store, checkpoint.number());
      throw e;
    }
  }

  /** Fills the directory with this host's share of a snapshot, and verifies every file. */
  void restore(Snapshot snapshot, Store store) throws IOException, DamagedException {
    empty();
    add(snapshot, store);
  }

  /**
   * Adds this host's share of a snapshot to what has been staged. Its outputs and its dump take the
   * place of staged files, and its inputs only fill the gaps.
   */
  public void add(Snapshot snapshot, Store store) throws IOException, DamagedException {
    restoreEntries(snapshot, FileType.FOLDER);
    Map<String, StoredFile> share = shareOf(snapshot, seat);
    for (StoredFile file : share.values()) {
      if (file.role() != Role.INPUT) {
        inputs.remove(file.path());
      } else if (inputs.putIfAbsent(file.path(), Stamp.of(file)) != null) {
        continue;
      }
      fetch(file, inside(file.path()), store);
      atStart.put(file.path(), Stamp.of(file));
    }
    for (StoredFile file : snapshot.files()) {
      if (file.role() == Role.OUTPUT
          && seat.runs(file.rank())
          && !file.equals(share.get(file.path()))) {
        fetch(file, placeForNamesake(file), store);
      }
    }
    // Last, so that no file is written through one.
    restoreEntries(snapshot, FileType.LINK);
  }

  private void restoreEntries(Snapshot snapshot, FileType type)
      throws IOException, DamagedException {
    for (StoredEntry entry : snapshot.entries()) {
      if (entry.attributes().type() != type) {
        continue;
      }
      Path path = inside(entry.path());
      if (type == FileType.FOLDER) {
        entry.attributes().applyTo(Files.createDirectories(path));
      } else if (!Files.exists(path, NOFOLLOW_LINKS) || inputs.remove(entry.path()) != null) {
        Files.createDirectories(Disk.folderOf(path));
        Files.deleteIfExists(path);
        entry.attributes().create(path);
      }
      // If every host reported it, the leader's solver could never remove it from the results.
      if (!entry.output() || seat.host() != 0) {
        givenEntries.add(entry.path());
      }
    }
  }

  /** Two hosts' outputs of one name can meet on one host. The second keeps its name as a result. */
  private Path placeForNamesake(StoredFile file) throws DamagedException {
    Path usual = inside(file.path());
    Path name = (usual.startsWith(workDir) ? workDir : root).relativize(usual);
    Path place = workDir.resolve("rank-" + file.rank()).resolve(name);
    return FileNames.pathOf(
        FileNames.unused(
            FileNames.textOf(place), "", other -> Files.exists(FileNames.pathOf(other))));
  }

  private void fetch(StoredFile file, Path target, Store store)
      throws IOException, DamagedException {
    Files.createDirectories(Disk.folderOf(target));
    // A staged file of that name may be read-only.
    Path copy = Files.createDirectories(aside).resolve("restored");
    try {
      if (!store.download(file.key(), copy).equals(file.digest())) {
        throw new DamagedException(file.key() + " does not match its checksum");
      }
    } catch (NoSuchFileException e) {
      throw new DamagedException(file.key() + " is missing");
    }
    Files.setLastModifiedTime(copy, FileTime.from(file.modified()));
    PathAttributes.file(file.mode()).applyTo(copy);
    Files.move(copy, target, ATOMIC_MOVE);
  }

  /**
   * Notes which files there are and how long each is, and moves the dump aside. This is quick, and
   * the solver may then go on. The cut before is void.
   *
   * @param dump null to save outputs only; what can't be saved is then named in the snapshot
   * @return nothing if the solver has written to the dump since it was found whole
   * @throws IOException also if there is a dump, and the directory can't be saved whole
   */
  public Optional<Cut> cut(@Nullable Dump dump) throws IOException {
    discard();
    Listing listing = dump == null || dump.name().equals(END_DUMP) ? list() : list().whole();
    // After the listing, so that what was listed is known to be the dump that was found whole.
    if (dump != null && !dumps.orElseThrow().claim(dump)) {
      return Optional.empty();
    }
    Cut cut =
        new CutBuilder(root, workDir, seat, dumps, dump, new Given(inputs, givenEntries, atStart))
            .build(listing, Files.createDirectories(aside));
    return cut.holdsDumpAsListed() ? Optional.of(cut) : Optional.empty();
  }

  private Listing list() throws IOException {
    return Listing.of(root, workDir, Listing.MOST_ENTRIES);
  }

  /**
   * Runs the dialect's step before each start of the solver. An input that it changes stays one.
   */
  public void adjustInputs(Filler step) throws IOException, JobException {
    Map<String, Stamp> before = list().files();
    atStart.putAll(before);
    step.fill();
    list()
        .files()
        .forEach(
            (path, stamp) -> {
              if (inputs.containsKey(path) && inputs.get(path).equals(before.get(path))) {
                inputs.put(path, stamp);
              }
            });
  }

  /** Frees the space of the dump that was moved aside. */
  public void discard() throws IOException {
    Disk.deleteTree(aside);
  }

  /** Returns a host's files by path. Of two with one path, a rank's own wins, then the lower. */
  static Map<String, StoredFile> shareOf(Snapshot snapshot, Seat seat) {
    var share = new HashMap<String, StoredFile>();
    snapshot.files().stream()
        .filter(seat::needs)
        .sorted(
            Comparator.comparing((StoredFile file) -> file.role() == Role.INPUT)
                .thenComparing(StoredFile::isForEveryRank)
                .thenComparing(StoredFile::rank))
        .forEach(file -> share.putIfAbsent(file.path(), file));
    return share;
  }

  private Path inside(String path) throws DamagedException {
    Path resolved = root.resolve(FileNames.pathOf(path)).normalize();
    if (!resolved.startsWith(root)) {
      throw new DamagedException(path + " is outside the run directory");
    }
    return resolved;
  }

  /** Removes what a restore that failed has left. */
  private void empty() throws IOException {
    inputs.clear();
    givenEntries.clear();
    atStart.clear();
    discard();
    Disk.deleteTree(root);
    Files.createDirectories(workDir);
  }

  /**
   * What the solver did not write, by path.
   *
   * @param entries the folders and links that are no outputs of this host
   * @param atStart the files as the solver found them when it last started
   */
  record Given(Map<String, Stamp> inputs, Set<String> entries, Map<String, Stamp> atStart) {}

  /** Puts a job's inputs into the empty directory. */
  @FunctionalInterface
  public interface Filler {
    void fill() throws IOException, JobException;
  }
}
