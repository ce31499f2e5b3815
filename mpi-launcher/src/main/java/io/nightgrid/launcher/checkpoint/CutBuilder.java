package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.checkpoint.Cut.Source;
import io.nightgrid.launcher.checkpoint.Listing.Stamp;
import io.nightgrid.launcher.checkpoint.RunDirectory.Given;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.store.PathAttributes;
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
record CutBuilder(
    Path root,
    Path workDir,
    Seat seat,
    Optional<DumpProtocol> dumps,
    @Nullable Dump dump,
    Given given) {
  private static final String OVERFLOW_ARCHIVE = "nightgrid-overflow.tar";

  /** {@code aside} is an empty folder, out of the solver's way, on the same file system. */
  Cut build(Listing listing, Path aside) throws IOException {
    var cut = new Cut(aside, seat, entriesOf(listing));
    for (Map.Entry<String, Stamp> file : listing.files().entrySet()) {
      if (!isOfLaterDump(nameOf(file.getKey()))) {
        addTo(cut, file.getKey(), file.getValue());
      }
    }
    listing.unreadable().forEach(what -> cut.addUnsaved("An output could not be read. " + what));
    if (!listing.overflow().isEmpty()) {
      addOverflow(cut, listing, aside.resolve(OVERFLOW_ARCHIVE));
    }
    return cut;
  }

  private List<StoredEntry> entriesOf(Listing listing) {
    var entries = new ArrayList<StoredEntry>();
    for (Map.Entry<String, PathAttributes> entry : listing.entries().entrySet()) {
      String path = entry.getKey();
      boolean output =
          !given.entries().contains(path) && !listing.hasContent(path) && !isDumpFile(nameOf(path));
      if (!isOfLaterDump(nameOf(path))) {
        entries.add(new StoredEntry(path, entry.getValue(), output));
      }
    }
    return entries;
  }

  private void addTo(Cut cut, String path, Stamp stamp) throws IOException {
    String name = nameOf(path);
    Path file = root.resolve(FileNames.pathOf(path));
    if (belongsToDump(name) && dumps.orElseThrow().filesAreOutputs()) {
      cut.addCopyOfDumpFile(source(path, file, stamp));
    } else if (belongsToDump(name)) {
      cut.add(source(path, file, stamp), Role.DUMP);
    } else if (stamp.equals(given.inputs().get(path))) {
      // Every host has the same inputs, and only a resume needs them.
      if (dump != null && seat.host() == 0) {
        cut.add(source(path, file, stamp), Role.INPUT);
      }
    } else if (!isDumpFile(name)) {
      Path saved = dump == null ? file : dumps.orElseThrow().outputAtDump(name, file);
      cut.add(source(path, saved, saved.equals(file) ? stamp : Stamp.of(saved)), Role.OUTPUT);
    }
  }

  private void addOverflow(Cut cut, Listing listing, Path archive) throws IOException {
    String excess =
        "A host had more than %d files and folders of the job".formatted(Listing.MOST_ENTRIES);
    String path =
        FileNames.unused(
            root.relativize(workDir.resolve(OVERFLOW_ARCHIVE)).toString(),
            "",
            listing.files()::containsKey);
    try {
      OverflowArchive.write(archive, root, listing.overflow());
      cut.addUnsaved(
          "%s, so some of its outputs are packed in %s. Unpack that with tar."
              .formatted(excess, nameOf(path)));
    } catch (IOException e) {
      cut.addUnsaved(
          "%s, and the excess could not all be packed. %s".formatted(excess, Disk.explain(e)));
    }
    if (Files.exists(archive)) {
      cut.add(source(path, archive, Stamp.of(archive)), Role.OUTPUT);
    }
  }

  private Source source(String path, Path file, Stamp stamp) {
    String name = nameOf(path);
    return new Source(
        path, file, stamp, rankOf(name), presumedPattern(name), given.atStart().get(path));
  }

  private @Nullable Integer rankOf(String name) {
    boolean isStart = dump != null && dump.name().equals(RunDirectory.START_DUMP);
    return dumps
        .flatMap(known -> known.rankOf(name).stream().boxed().findFirst())
        .orElse(isStart ? StoredFile.EVERY_RANK : null);
  }

  /** Where no solver resumes, as in postRun, no resume can cut a file short. */
  private WritePattern presumedPattern(String name) {
    if (dumps.isEmpty() || belongsToDump(name)) {
      return WritePattern.REPLACED;
    }
    return dumps.get().mayRewriteOutputs() ? WritePattern.UPDATED : WritePattern.APPENDED;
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
