package io.nightgrid.launcher.rundirectory;

import static io.nightgrid.storage.job.JobFolderLayout.MAX_ENTRIES;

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
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import java.io.IOException;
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
    listing
        .unreadable()
        .forEach(what -> capture.addUnsaved("An output could not be read. " + what));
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
    String path =
        FileNameCodec.unusedName(
            root.relativize(workDir.resolve(OVERFLOW_ARCHIVE)).toString(),
            "",
            listing.files()::containsKey);
    try {
      OverflowTarWriter.write(archive, root, listing.overflow());
      capture.addUnsaved(
          "%s, so some of its outputs are packed in %s. Unpack that with tar."
              .formatted(excess, nameOf(path)));
    } catch (IOException e) {
      capture.addUnsaved(
          "%s, and the excess could not all be packed. %s"
              .formatted(excess, FileSystemUtil.describe(e)));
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
}
