package io.nightgrid.launcher.rundirectory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.rundirectory.RunDirectoryListing.FileStamp;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.checkpoint.StoredFile.Role;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.checkpoint.StoredFolderOrLink;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.StoredPiece;
import java.io.IOException;
import java.io.OutputStream;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One host's private copy of the job's folder, in which its ranks work. */
public final class RunDirectory {
  /** The name of a dump whose files go to every host, unless their names give them a rank. */
  public static final String START_DUMP = "start";

  /** The name of the dump of a solver that has finished. It is saved even if it is not whole. */
  public static final String END_DUMP = "end";

  private final Path root;
  private final Path holdingFolder;
  private final Path workDir;
  private final HostRankRange hostRanks;
  private final Optional<DumpProtocol> dumps;
  private final Map<String, FileStamp> inputs = new HashMap<>();
  private final Set<String> givenEntries = new HashSet<>();
  private final Map<String, FileStamp> atStart = new HashMap<>();

  public RunDirectory(
      Path root, Path workDir, HostRankRange hostRanks, Optional<DumpProtocol> dumps) {
    this.root = root;
    this.holdingFolder = root.resolveSibling(root.getFileName() + "-aside");
    this.workDir = workDir;
    this.hostRanks = hostRanks;
    this.dumps = dumps;
  }

  /** Fills the directory for a start from the beginning. */
  public void stage(InputStep staging) throws IOException, JobSetupException {
    clear();
    staging.run();
    try {
      RunDirectoryListing staged = list().requireComplete();
      inputs.putAll(staged.files());
      givenEntries.addAll(staged.entries().keySet());
    } catch (RunDirectoryListing.IncompleteException e) {
      throw new JobSetupException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Restores a checkpoint, which counts as damaged only if the store still shows its manifest. */
  public void resume(CheckpointManifest checkpoint, JobStore store)
      throws IOException, DamagedCheckpointException {
    ManifestHistory.requireManifest(store, checkpoint.number());
    try {
      restore(checkpoint.snapshot(), store);
    } catch (DamagedCheckpointException e) {
      ManifestHistory.requireManifest(store, checkpoint.number());
      throw e;
    }
  }

  /** Fills the directory with this host's share of a file set, and verifies every file. */
  void restore(StoredFileSet fileSet, JobStore store)
      throws IOException, DamagedCheckpointException {
    clear();
    add(fileSet, store);
  }

  /**
   * Adds this host's share of a file set to what has been staged. Its outputs and its dump take the
   * place of staged files, and its inputs only fill the gaps.
   */
  public void add(StoredFileSet fileSet, JobStore store)
      throws IOException, DamagedCheckpointException {
    Map<String, StoredFile> share = shareOf(fileSet, hostRanks);
    restoreEntries(fileSet, FileType.FOLDER, share);
    for (StoredFile file : share.values()) {
      if (file.role() != Role.INPUT) {
        inputs.remove(file.path());
      } else if (inputs.putIfAbsent(file.path(), FileStamp.of(file)) != null) {
        continue;
      }
      fetch(file, resolveInside(file.path()), store);
      atStart.put(file.path(), FileStamp.of(file));
    }
    for (StoredFile file : fileSet.files()) {
      if (file.role() == Role.OUTPUT
          && hostRanks.runs(file.rank())
          && !file.equals(share.get(file.path()))) {
        fetch(file, pathForDuplicateName(file), store);
      }
    }
    // Last, so that no file is written through one.
    restoreEntries(fileSet, FileType.LINK, share);
  }

  private void restoreEntries(StoredFileSet fileSet, FileType type, Map<String, StoredFile> share)
      throws IOException, DamagedCheckpointException {
    for (StoredFolderOrLink entry : fileSet.entries()) {
      // Another host may have had a folder where this one has a file.
      if (entry.attributes().type() != type
          || (type == FileType.FOLDER && share.containsKey(entry.path()))
          || isBelowFile(entry.path(), share)) {
        continue;
      }
      Path path = resolveInside(entry.path());
      if (type == FileType.FOLDER) {
        entry.attributes().applyTo(Files.createDirectories(path));
      } else if (!Files.exists(path, NOFOLLOW_LINKS) || inputs.remove(entry.path()) != null) {
        Files.createDirectories(FileSystemUtil.parentOf(path));
        Files.deleteIfExists(path);
        entry.attributes().create(path);
      }
      // If every host reported it, the leader's solver could never remove it from the results.
      if (!entry.output() || hostRanks.host() != 0) {
        givenEntries.add(entry.path());
      }
    }
  }

  /** Two hosts' outputs of one name can meet on one host. The second keeps its name as a result. */
  private Path pathForDuplicateName(StoredFile file) throws DamagedCheckpointException {
    Path usual = resolveInside(file.path());
    Path name = (usual.startsWith(workDir) ? workDir : root).relativize(usual);
    Predicate<String> isBlocked =
        folder ->
            FileNameCodec.foldersAbove(folder + "/" + FileNameCodec.textOf(name)).stream()
                .anyMatch(
                    above -> Files.isRegularFile(workDir.resolve(FileNameCodec.pathOf(above))));
    Path place =
        workDir
            .resolve(FileNameCodec.unusedName("rank-" + file.rank(), "", isBlocked))
            .resolve(name);
    return FileNameCodec.pathOf(
        FileNameCodec.unusedName(
            FileNameCodec.textOf(place), "", other -> Files.exists(FileNameCodec.pathOf(other))));
  }

  private void fetch(StoredFile file, Path target, JobStore store)
      throws IOException, DamagedCheckpointException {
    Files.createDirectories(FileSystemUtil.parentOf(target));
    // A staged file of that name may be read-only.
    Path copy = Files.createDirectories(holdingFolder).resolve("restored");
    try (OutputStream out = SparseOutputStream.to(copy)) {
      Optional<StoredPiece> damaged = StoredPiece.join(file.objects(), 0, store, out);
      if (damaged.isPresent()) {
        throw new DamagedCheckpointException(damaged.get().key() + " does not match its checksum");
      }
    } catch (NoSuchFileException e) {
      String what = file.pieces().size() > 1 ? "a piece of " + file.key() : file.key();
      throw new DamagedCheckpointException(what + " is missing");
    }
    Files.setLastModifiedTime(copy, FileTime.from(file.modified()));
    PathAttributes.file(file.mode()).applyTo(copy);
    Files.move(copy, target, ATOMIC_MOVE);
  }

  /**
   * Notes which files there are and how long each is, and moves the dump aside. This is quick, and
   * the solver may then go on. The previous capture can no longer be uploaded.
   *
   * @param dump null to save outputs only; what can't be saved is then named in the file set
   * @return nothing if the solver has written to the dump since it was found whole
   * @throws IOException also if there is a dump, and the directory can't be saved whole
   */
  public Optional<CheckpointCapture> capture(@Nullable SolverDump dump) throws IOException {
    discardCapture();
    RunDirectoryListing listing =
        dump == null || dump.name().equals(END_DUMP) ? list() : list().requireComplete();
    // After the listing, so that what was listed is known to be the dump that was found whole.
    if (dump != null && !dumps.orElseThrow().claim(dump)) {
      return Optional.empty();
    }
    var baseline = new Baseline(inputs, givenEntries, atStart);
    var builder = new CheckpointCaptureBuilder(root, workDir, hostRanks, dumps, dump, baseline);
    CheckpointCapture capture = builder.build(listing, Files.createDirectories(holdingFolder));
    return capture.holdsDumpAsListed() ? Optional.of(capture) : Optional.empty();
  }

  private RunDirectoryListing list() throws IOException {
    return RunDirectoryListing.of(root, workDir);
  }

  /** Runs the dialect's step before each start. An input that it changes stays an input. */
  public void adjustInputs(InputStep step) throws IOException, JobSetupException {
    Map<String, FileStamp> before = list().files();
    atStart.putAll(before);
    step.run();
    for (Map.Entry<String, FileStamp> file : list().files().entrySet()) {
      String path = file.getKey();
      if (inputs.containsKey(path) && inputs.get(path).equals(before.get(path))) {
        inputs.put(path, file.getValue());
      }
    }
  }

  /** Frees the space of the dump that was moved aside. */
  public void discardCapture() throws IOException {
    FileSystemUtil.deleteTree(holdingFolder);
  }

  /**
   * Returns a host's files by path. Of two with one path, a rank's own wins, then the lower. A file
   * wins over a folder of outputs.
   */
  static Map<String, StoredFile> shareOf(StoredFileSet fileSet, HostRankRange hostRanks) {
    var share = new HashMap<String, StoredFile>();
    fileSet.files().stream()
        .filter(hostRanks::needs)
        .sorted(
            Comparator.comparing((StoredFile file) -> file.role() == Role.INPUT)
                .thenComparing(StoredFile::isForEveryRank)
                .thenComparing(StoredFile::rank))
        .forEach(file -> share.putIfAbsent(file.path(), file));
    share
        .values()
        .removeIf(
            file ->
                file.role() == Role.OUTPUT
                    && hostRanks.runs(file.rank())
                    && isBelowFile(file.path(), share));
    return share;
  }

  private static boolean isBelowFile(String path, Map<String, StoredFile> files) {
    return FileNameCodec.foldersAbove(path).stream().anyMatch(files::containsKey);
  }

  private Path resolveInside(String path) throws DamagedCheckpointException {
    Path resolved = root.resolve(FileNameCodec.pathOf(path)).normalize();
    if (!resolved.startsWith(root)) {
      throw new DamagedCheckpointException(path + " is outside the run directory");
    }
    return resolved;
  }

  /** Removes what a restore that failed has left. */
  private void clear() throws IOException {
    inputs.clear();
    givenEntries.clear();
    atStart.clear();
    discardCapture();
    FileSystemUtil.deleteTree(root);
    Files.createDirectories(workDir);
  }

  /**
   * What the solver did not write, by path.
   *
   * @param entries the folders and links that are no outputs of this host
   * @param atStart the files as the solver found them when it last started
   */
  record Baseline(
      Map<String, FileStamp> inputs, Set<String> entries, Map<String, FileStamp> atStart) {}

  /** Puts a job's inputs into the empty directory. */
  @FunctionalInterface
  public interface InputStep {
    void run() throws IOException, JobSetupException;
  }
}
