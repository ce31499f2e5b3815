package io.nightgrid.launcher.rundirectory;

import static io.nightgrid.storage.files.FileSystemUtil.describe;
import static io.nightgrid.storage.job.JobFolderLayout.MAX_ENTRIES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.rundirectory.CheckpointCapture.SourceFile;
import io.nightgrid.launcher.rundirectory.RunDirectory.Baseline;
import io.nightgrid.launcher.rundirectory.RunDirectoryListing.FileStamp;
import io.nightgrid.storage.checkpoint.OutputWritePattern;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.checkpoint.StoredFile.Role;
import io.nightgrid.storage.checkpoint.StoredFolderOrLink;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.UnixFileMode;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides for each file of a listing whether it is saved, in which role, and for which rank.
 *
 * @param dump null to save outputs only
 */
record CheckpointCaptureBuilder(
    Path root,
    Path workDir,
    HostRankRange hostRanks,
    Optional<DumpProtocol> dumps,
    @Nullable SolverDump dump,
    Baseline baseline) {
  private static final String OVERFLOW_ARCHIVE = "nightgrid-overflow.tar";

  /** {@code holdingFolder} is an empty folder, out of the solver's way, on the same file system. */
  CheckpointCapture build(RunDirectoryListing listing, Path holdingFolder) throws IOException {
    var capture = new CheckpointCapture(holdingFolder, hostRanks, entriesOf(listing));
    for (Map.Entry<String, FileStamp> file : listing.files().entrySet()) {
      if (!isOfLaterDump(nameOf(file.getKey()))) {
        addTo(capture, file.getKey(), file.getValue());
      }
    }
    for (String what : listing.unreadable()) {
      capture.addUnsaved("An output could not be read. " + what);
    }
    if (!listing.overflow().isEmpty()) {
      addOverflow(capture, listing, holdingFolder.resolve(OVERFLOW_ARCHIVE));
    }
    return capture;
  }

  private List<StoredFolderOrLink> entriesOf(RunDirectoryListing listing) {
    var entries = new ArrayList<StoredFolderOrLink>();
    for (Map.Entry<String, PathAttributes> entry : listing.entries().entrySet()) {
      String path = entry.getKey();
      boolean output =
          !baseline.entries().contains(path)
              && !listing.hasContent(path)
              && !isDumpFile(nameOf(path));
      if (!isOfLaterDump(nameOf(path))) {
        entries.add(new StoredFolderOrLink(path, entry.getValue(), output));
      }
    }
    return entries;
  }

  private void addTo(CheckpointCapture capture, String path, FileStamp stamp) throws IOException {
    String name = nameOf(path);
    Path file = root.resolve(FileNameCodec.pathOf(path));
    if (belongsToDump(name) && dumps.orElseThrow().filesAreOutputs()) {
      capture.addCopyOfDumpFile(source(path, file, stamp));
    } else if (belongsToDump(name)) {
      capture.add(source(path, file, stamp), Role.DUMP);
    } else if (stamp.equals(baseline.inputs().get(path))) {
      // Every host has the same inputs, and only a resume needs them.
      if (dump != null && hostRanks.host() == 0) {
        capture.add(source(path, file, stamp), Role.INPUT);
      }
    } else if (!isDumpFile(name)) {
      Path saved = dump == null ? file : dumps.orElseThrow().outputAtDump(name, file);
      capture.add(
          source(path, saved, saved.equals(file) ? stamp : FileStamp.of(saved)), Role.OUTPUT);
    }
  }

  private void addOverflow(CheckpointCapture capture, RunDirectoryListing listing, Path archive)
      throws IOException {
    String excess = "A host had more than %d files and folders of the job".formatted(MAX_ENTRIES);
    String usual = root.relativize(workDir.resolve(OVERFLOW_ARCHIVE)).toString();
    String path = FileNameCodec.unusedName(usual, "", listing.files()::containsKey);
    try {
      writeTar(archive, listing.overflow());
      capture.addUnsaved(
          "%s, so some of its outputs are packed in %s. Unpack that with tar."
              .formatted(excess, nameOf(path)));
    } catch (IOException e) {
      capture.addUnsaved(
          "%s, and the excess could not all be packed. %s".formatted(excess, describe(e)));
    }
    if (Files.exists(archive)) {
      capture.add(source(path, archive, FileStamp.of(archive)), Role.OUTPUT);
    }
  }

  private SourceFile source(String path, Path file, FileStamp stamp) {
    String name = nameOf(path);
    return new SourceFile(
        path, file, stamp, rankOf(name), presumedPattern(name), baseline.atStart().get(path));
  }

  private @Nullable Integer rankOf(String name) {
    boolean isStart = dump != null && dump.name().equals(RunDirectory.START_DUMP);
    return dumps
        .flatMap(known -> known.rankOf(name).stream().boxed().findFirst())
        .orElse(isStart ? StoredFile.EVERY_RANK : null);
  }

  /** Where no solver resumes, as in postRun, no resume can cut a file short. */
  private OutputWritePattern presumedPattern(String name) {
    if (dumps.isEmpty() || belongsToDump(name)) {
      return OutputWritePattern.REPLACED;
    }
    return dumps.get().mayRewrite(name) ? OutputWritePattern.UPDATED : OutputWritePattern.APPENDED;
  }

  private boolean belongsToDump(String name) {
    return dump != null && dumps.isPresent() && dumps.get().belongsTo(dump, name);
  }

  private boolean isOfLaterDump(String name) {
    return dump != null && dumps.isPresent() && dumps.get().isLaterThan(dump, name);
  }

  private boolean isDumpFile(String name) {
    return dumps.isPresent() && dumps.get().isDumpFile(name);
  }

  /** Returns a path as the solver has it: relative to its working directory. */
  private String nameOf(String path) {
    return workDir.relativize(root.resolve(path)).toString();
  }

  /**
   * Packs the outputs that a manifest has no room for, so that they are not lost. Only the owner
   * may read the archive, since any of its members may be private.
   *
   * @param paths relative to the run directory
   */
  private void writeTar(Path archive, List<Path> paths) throws IOException {
    Path names = archive.resolveSibling(archive.getFileName() + ".names");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(names))) {
      for (Path path : paths) {
        out.write(FileNameCodec.bytesOf(Path.of(".").resolve(path)));
        out.write(0);
      }
    }
    Files.createFile(archive, UnixFileMode.atMost(UnixFileMode.OWNER_READ_WRITE));
    var command =
        new ProcessBuilder("tar", "--create", "--file=-", "--null", "--files-from=" + names);
    Process tar = command.directory(root.toFile()).redirectOutput(archive.toFile()).start();
    String complaints = new String(tar.getErrorStream().readAllBytes(), UTF_8);
    if (tar.onExit().join().exitValue() != 0) {
      throw new IOException(complaints.lines().findFirst().orElse("tar failed."));
    }
  }
}
