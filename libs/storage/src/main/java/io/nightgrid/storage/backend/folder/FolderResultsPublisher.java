package io.nightgrid.storage.backend.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.storage.backend.JobStorage.NewestOutputsCheck;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One publication to a job's results folder on a shared file system.
 *
 * <p>A rename has no condition, and a leader may freeze before any. So each publication has a
 * folder of drafts within the results folder, and reaches every result by a path that leads through
 * it. A later publication removes that folder first, and a newer job moves it away with the rest.
 * All further steps of the earlier one then fail.
 *
 * <p>An append would go on through its open file. So the ledger leaves a file out while it is
 * appended to, and a later publication replaces such a file instead of appending.
 */
record FolderResultsPublisher(
    Path drafts,
    Path folder,
    PublishingJob job,
    ResultsPublicationPlan plan,
    FolderResultWriter writer) {
  private static final String DRAFTS = JobFolderLayout.RESERVED_PREFIX + "draft-";
  private static final int TRIES_AFTER_RACE = 5;

  static void publish(
      ResultsFolderClaim claim,
      ResultsPublicationPlan plan,
      FolderResultWriter writer,
      NewestOutputsCheck newestCheck)
      throws IOException {
    for (int tries = 0; tries < TRIES_AFTER_RACE; tries++) {
      Path drafts = claim.take(plan.newFolder()).resolve(DRAFTS + UUID.randomUUID());
      try {
        Files.createDirectory(drafts, UnixFileMode.atMost(UnixFileMode.OWNER_ALL));
        var publisher =
            new FolderResultsPublisher(drafts, drafts.resolve(".."), claim.job(), plan, writer);
        if (publisher.tryToPublish(newestCheck)) {
          return;
        }
      } catch (NoSuchFileException e) {
        if (Files.exists(drafts)) {
          throw e;
        }
      } finally {
        // On a full disk, the drafts would hold the space that the next checkpoint needs.
        FileSystemUtil.deleteTree(drafts);
      }
    }
    throw new IOException(claim.main() + " keeps being moved or removed.");
  }

  /** Returns false if the folder has passed to another job. */
  private boolean tryToPublish(NewestOutputsCheck newestCheck) throws IOException {
    // Listed before the checks, so that none of these is a successor's.
    List<Path> otherFolders = otherDrafts();
    PublishingJob holder = ResultsLedger.read(folder).owner();
    if (holder == null || !job.isSameJob(holder)) {
      return false;
    }
    if (holder.attempt() <= job.attempt() && newestCheck.isNewest()) {
      for (Path otherFolder : otherFolders) {
        remove(otherFolder);
      }
      update();
    }
    return true;
  }

  private List<Path> otherDrafts() throws IOException {
    return FileSystemUtil.listSorted(folder).stream()
        .filter(path -> path.getFileName().toString().startsWith(DRAFTS))
        .filter(path -> !path.endsWith(drafts.getFileName()))
        .toList();
  }

  /** Renaming another publication's drafts makes all of that publication's further steps fail. */
  private void remove(Path otherFolder) throws IOException {
    try {
      FileSystemUtil.deleteTree(
          Files.move(otherFolder, drafts.resolve(otherFolder.getFileName()), ATOMIC_MOVE));
    } catch (NoSuchFileException finishedMeanwhile) {
      // Its writer has removed it.
    }
  }

  private void update() throws IOException {
    var before = ResultsLedger.read(folder).intactIn(folder);
    appendToGrownFiles(before);
    var after = new ArrayList<WrittenFile>();
    var drafted = new HashMap<String, Path>();
    for (ResultFile result : plan.results()) {
      WrittenFile present = before.get(result.name());
      Instant modified = Instant.EPOCH;
      if (present != null && present.holds(result)) {
        modified = present.modified();
      } else if (result.attributes().type() != FileType.FOLDER) {
        Path draft = drafts.resolve("draft-" + drafted.size());
        writer.create(result, draft);
        modified = Files.getLastModifiedTime(draft, NOFOLLOW_LINKS).toInstant();
        drafted.put(result.name(), draft);
      }
      after.add(WrittenFile.of(result, job.uid(), modified));
    }

    // Old and new are both in the ledger first, so after a crash either is known to be ours.
    var both = Stream.concat(before.values().stream(), after.stream()).distinct().toList();
    ResultsLedger.of(job, both).writeTo(folder);
    for (WrittenFile present : before.descendingMap().values()) {
      if (plan.isKeptVersion(present)) {
        after.add(present);
      } else {
        clearIfOutdated(present).ifPresent(after::add);
      }
    }
    for (ResultFile result : plan.results()) {
      place(result, before, drafted);
    }
    ResultsLedger.of(job, after).writeTo(folder);
    FileSystemUtil.sync(folder);
  }

  /** Brings the files that have only grown up to date, and their entries too. */
  private void appendToGrownFiles(Map<String, WrittenFile> published) throws IOException {
    for (ResultFile result : plan.results()) {
      WrittenFile present = published.get(result.name());
      if (present != null && writer.canAppend(present, result, pathOf(result.name()))) {
        append(present, result, published);
      }
    }
  }

  /**
   * Only this one file is out of the ledger meanwhile, so after a kill every other still counts as
   * the job's.
   */
  private void append(WrittenFile present, ResultFile result, Map<String, WrittenFile> published)
      throws IOException {
    Path path = pathOf(result.name());
    published.remove(result.name());
    writeLedger(published);
    FileSystemUtil.sync(folder);
    if (!present.isIntactIn(folder)) {
      return;
    }
    try {
      writer.append(present, result, path);
    } catch (IOException e) {
      recordAgain(present, published, e);
      throw e;
    }
    Instant modified = Files.getLastModifiedTime(path).toInstant();
    published.put(result.name(), WrittenFile.of(result, job.uid(), modified));
    writeLedger(published);
  }

  /** An append that has failed leaves the old content under a new time. */
  private void recordAgain(
      WrittenFile old, Map<String, WrittenFile> published, IOException failure) {
    try {
      Instant modified = Files.getLastModifiedTime(pathOf(old.name())).toInstant();
      // If the file could not be cut back, its size shows that, and this entry counts for nothing.
      published.put(
          old.name(),
          new WrittenFile(
              old.name(), old.jobUid(), old.digest(), modified, old.attributes(), old.commit()));
      writeLedger(published);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }

  private void writeLedger(Map<String, WrittenFile> published) throws IOException {
    ResultsLedger.of(job, List.copyOf(published.values())).writeTo(folder);
  }

  /**
   * The copies may have taken minutes, so each file is looked at again before it is touched.
   *
   * @return the file under its new name, if it is kept as a longer version
   */
  private Optional<WrittenFile> clearIfOutdated(WrittenFile present) throws IOException {
    ResultFile next = plan.named(present.name());
    boolean isGone = next == null || next.attributes().type() != present.attributes().type();
    if (plan.wouldLose(present) && present.isIntactIn(folder)) {
      String kept = plan.nameForLongerVersion(present, this::exists);
      rename(present.name(), kept);
      return Optional.of(present.renamed(kept)).filter(plan::isKeptVersion);
    }
    if (isGone && present.isIntactIn(folder)) {
      try {
        Files.delete(pathOf(present.name()));
      } catch (DirectoryNotEmptyException holdsKeptFiles) {
        // The folder holds the user's files, so it counts as the user's too.
      }
    }
    return Optional.empty();
  }

  private void place(ResultFile result, Map<String, WrittenFile> before, Map<String, Path> drafted)
      throws IOException {
    Path path = pathOf(result.name());
    WrittenFile own = before.get(result.name());
    Path draft = drafted.get(result.name());
    if (draft != null) {
      if ((own == null || !own.isIntactIn(folder))
          && !FolderResultWriter.isPartialCopy(path, draft)) {
        keepUserFile(result.name());
      }
      Files.move(draft, path, ATOMIC_MOVE);
    } else if (result.attributes().type() == FileType.FOLDER
        && !Files.isDirectory(path, NOFOLLOW_LINKS)) {
      keepUserFile(result.name());
      result.attributes().create(path);
    } else if (own != null && !own.attributes().equals(result.attributes())) {
      result.attributes().applyTo(path);
    }
  }

  private void keepUserFile(String name) throws IOException {
    if (exists(name)) {
      rename(name, plan.nameForUserFile(name, this::exists));
    }
  }

  private void rename(String from, String to) throws IOException {
    Files.move(pathOf(from), pathOf(to), ATOMIC_MOVE);
  }

  private boolean exists(String name) {
    return Files.exists(pathOf(name), NOFOLLOW_LINKS);
  }

  private Path pathOf(String name) {
    return folder.resolve(FileNameCodec.pathOf(name));
  }
}
