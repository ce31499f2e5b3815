package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Dumps;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One host's private copy of the job's folder, in which its ranks work. */
public final class RunDirectory {
  /** The name of a dump whose files go to every host, unless their names give them a rank. */
  public static final String START_DUMP = "start";

  private final Path root;
  private final Path aside;
  private final Path workDir;
  private final Seat seat;
  private final Optional<Dumps> dumps;
  private final Map<String, Stamp> inputs = new HashMap<>();

  public RunDirectory(Path root, Path workDir, Seat seat, Optional<Dumps> dumps) {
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
      inputs.putAll(Listing.of(root).files());
    } catch (Listing.CrowdedException e) {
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
    for (String folder : snapshot.folders()) {
      Files.createDirectories(inside(folder));
    }
    Map<String, StoredFile> share = shareOf(snapshot, seat);
    for (StoredFile file : share.values()) {
      if (file.role() != Role.INPUT) {
        inputs.remove(file.path());
      } else if (inputs.putIfAbsent(file.path(), Stamp.of(file)) != null) {
        continue;
      }
      fetch(file, inside(file.path()), store);
    }
    for (StoredFile file : snapshot.files()) {
      if (file.role() == Role.OUTPUT
          && seat.runs(file.rank())
          && !file.equals(share.get(file.path()))) {
        fetch(file, placeForNamesake(file), store);
      }
    }
  }

  /** Two hosts' outputs of one name can meet on one host. The second keeps its name as a result. */
  private Path placeForNamesake(StoredFile file) throws DamagedException {
    Path usual = inside(file.path());
    Path name = (usual.startsWith(workDir) ? workDir : root).relativize(usual);
    Path place = workDir.resolve("rank-" + file.rank()).resolve(name);
    while (Files.exists(place)) {
      place = Path.of(place + ".new");
    }
    return place;
  }

  private static void fetch(StoredFile file, Path target, Store store)
      throws IOException, DamagedException {
    Files.createDirectories(Disk.folderOf(target));
    // A staged file of that name may be read-only.
    Files.deleteIfExists(target);
    try {
      if (!store.download(file.key(), target).equals(file.digest())) {
        throw new DamagedException(file.key() + " does not match its checksum");
      }
    } catch (NoSuchFileException e) {
      throw new DamagedException(file.key() + " is missing");
    }
    Files.setLastModifiedTime(target, FileTime.from(file.modified()));
    if (file.executable()) {
      Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwx------"));
    }
  }

  /**
   * Notes which files there are and how long each is, and moves the dump aside. This is quick, and
   * the solver may then go on. The cut before is void.
   *
   * @param dump null to save outputs only
   * @return nothing if the solver has written to the dump since it was found whole
   */
  public Optional<Cut> cut(@Nullable Dump dump) throws IOException {
    discard();
    Listing listing = Listing.of(root);
    // After the listing, so that what was listed is known to be the dump that was found whole.
    if (dump != null && !dumps.orElseThrow().claim(dump)) {
      return Optional.empty();
    }
    var cut = new Cut(root, Files.createDirectories(aside), seat, listing.folders());
    for (Map.Entry<String, Stamp> file : listing.files().entrySet()) {
      addTo(cut, dump, file.getKey(), file.getValue());
    }
    return cut.holdsDumpAsListed() ? Optional.of(cut) : Optional.empty();
  }

  /** Runs a step of the dialect's own. An input that it changes stays an input. */
  public void adjustInputs(Filler step) throws IOException, JobException {
    Map<String, Stamp> before = Listing.of(root).files();
    step.fill();
    Listing.of(root)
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
    delete(aside);
  }

  private void addTo(Cut cut, @Nullable Dump dump, String path, Stamp stamp) throws IOException {
    String name = workDir.relativize(root.resolve(path)).toString();
    if (dump != null && dumps.filter(known -> known.isLaterThan(dump, name)).isPresent()) {
      return;
    }
    Integer rank = rankOf(name, dump);
    if (dump != null && dumps.filter(known -> known.belongsTo(dump, name)).isPresent()) {
      if (dumps.orElseThrow().filesAreOutputs()) {
        cut.addCopyOfDumpFile(path, stamp, rank);
      } else {
        cut.add(path, stamp, Role.DUMP, rank);
      }
    } else if (stamp.equals(inputs.get(path))) {
      // Every host has the same inputs, and only a resume needs them.
      if (dump != null && seat.host() == 0) {
        cut.add(path, stamp, Role.INPUT, rank);
      }
    } else if (dumps.filter(known -> known.isDumpFile(name)).isEmpty()) {
      cut.add(path, stamp, Role.OUTPUT, rank);
    }
  }

  private @Nullable Integer rankOf(String name, @Nullable Dump dump) {
    Integer unnamed = dump != null && dump.name().equals(START_DUMP) ? StoredFile.EVERY_RANK : null;
    return dumps.flatMap(known -> known.rankOf(name).stream().boxed().findFirst()).orElse(unnamed);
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
    Path resolved = root.resolve(path).normalize();
    if (!resolved.startsWith(root)) {
      throw new DamagedException(path + " is outside the run directory");
    }
    return resolved;
  }

  /** Removes what a restore that failed has left. */
  private void empty() throws IOException {
    inputs.clear();
    discard();
    delete(root);
    Files.createDirectories(workDir);
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** Puts a job's inputs into the empty directory. */
  @FunctionalInterface
  public interface Filler {
    void fill() throws IOException, JobException;
  }
}
