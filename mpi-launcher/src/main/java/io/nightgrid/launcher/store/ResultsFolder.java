package io.nightgrid.launcher.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.FileModes;
import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.store.PathAttributes.FileType;
import io.nightgrid.launcher.store.ResultsLedger.Written;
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
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One publication to a job's results folder on a shared file system.
 *
 * <p>A rename has no condition, and a leader may freeze before any. So each publication has a
 * folder of drafts within the results folder, and reaches every result by a path that leads through
 * it. A later publication removes that folder first, and a newer job moves it away with the rest.
 * All further steps of the earlier one then fail.
 */
final class ResultsFolder {
  private static final String DRAFTS = JobFolderLayout.RESERVED_PREFIX + "draft-";
  private static final int TRIES_AFTER_RACE = 5;

  private final Path drafts;
  private final Path folder;
  private final ResultsOwner job;
  private final Publication publication;

  private ResultsFolder(Path drafts, ResultsOwner job, Publication publication) {
    this.drafts = drafts;
    this.folder = drafts.resolve("..");
    this.job = job;
    this.publication = publication;
  }

  static void publish(
      ResultsFolderClaim claim, Publication publication, Store store, NewestOutputsCheck standing)
      throws IOException {
    for (int tries = 0; tries < TRIES_AFTER_RACE; tries++) {
      Path drafts = claim.take(publication.newFolder()).resolve(DRAFTS + UUID.randomUUID());
      try {
        Files.createDirectory(drafts, FileModes.atMost(FileModes.OWNER_ALL));
        if (new ResultsFolder(drafts, claim.job(), publication).tryToPublish(store, standing)) {
          return;
        }
      } catch (NoSuchFileException e) {
        if (Files.exists(drafts)) {
          throw e;
        }
      } finally {
        // On a full disk, they would hold the space that the next checkpoint needs.
        Disk.deleteTree(drafts);
      }
    }
    throw new IOException(claim.main() + " keeps being moved or removed.");
  }

  /** Returns false if the folder has passed to another job. */
  private boolean tryToPublish(Store store, NewestOutputsCheck standing) throws IOException {
    // Listed before the checks, so that none of these is a successor's.
    List<Path> rivals = otherDrafts();
    ResultsOwner holder = ResultsLedger.read(folder).owner();
    if (holder == null || !job.isSameJob(holder)) {
      return false;
    }
    if (holder.attempt() <= job.attempt() && standing.isNewest()) {
      for (Path rival : rivals) {
        remove(rival);
      }
      update(store);
    }
    return true;
  }

  private List<Path> otherDrafts() throws IOException {
    var others = new ArrayList<Path>();
    try (var all = Files.newDirectoryStream(folder, DRAFTS + "*")) {
      all.forEach(others::add);
    }
    others.removeIf(other -> other.endsWith(drafts.getFileName()));
    return others;
  }

  /** The rename stops their writer at one stroke. */
  private void remove(Path rival) throws IOException {
    try {
      Disk.deleteTree(Files.move(rival, drafts.resolve(rival.getFileName()), ATOMIC_MOVE));
    } catch (NoSuchFileException finishedMeanwhile) {
      // Its writer has removed it.
    }
  }

  private void update(Store store) throws IOException {
    var before = ResultsLedger.read(folder).intactIn(folder);
    var after = new ArrayList<Written>();
    var drafted = new HashMap<String, Path>();
    for (ResultFile result : publication.results()) {
      Written present = before.get(result.name());
      Instant modified = Instant.EPOCH;
      if (present != null && present.holds(result)) {
        modified = present.modified();
      } else if (result.attributes().type() != FileType.FOLDER) {
        Path draft = draft(result, drafts.resolve("draft-" + drafted.size()), store);
        modified = Files.getLastModifiedTime(draft, NOFOLLOW_LINKS).toInstant();
        drafted.put(result.name(), draft);
      }
      after.add(Written.of(result, job.uid(), modified));
    }

    // Old and new are both on record first, so after a crash either is known to be ours.
    var both = Stream.concat(before.values().stream(), after.stream()).distinct().toList();
    ResultsLedger.of(job, both).writeTo(folder);
    for (Written present : before.descendingMap().values()) {
      if (!publication.isKeptVersion(present)) {
        clearIfOutdated(present);
      }
    }
    for (ResultFile result : publication.results()) {
      place(result, before, drafted);
    }
    ResultsLedger.of(job, after).writeTo(folder);
    Disk.sync(folder);
  }

  private static Path draft(ResultFile result, Path draft, Store store) throws IOException {
    result.attributes().create(draft);
    if (result.attributes().type() == FileType.FILE) {
      if (!store.download(result.key(), draft).equals(result.digest())) {
        throw new IOException("The stored copy of %s is damaged.".formatted(result.name()));
      }
      result.attributes().applyTo(draft);
      // On NFS the time of modification is final only once the server has every byte.
      Disk.sync(draft);
    }
    return draft;
  }

  /** The copies may have taken minutes, so each file is looked at again before it is touched. */
  private void clearIfOutdated(Written present) throws IOException {
    ResultFile next = publication.named(present.name());
    boolean isGone = next == null || next.attributes().type() != present.attributes().type();
    if (publication.wouldLose(present) && present.isIntactIn(folder)) {
      rename(present.name(), publication.nameForLonger(present, this::exists));
    } else if (isGone && present.isIntactIn(folder)) {
      try {
        Files.delete(pathOf(present.name()));
      } catch (DirectoryNotEmptyException holdsKeptFiles) {
        // From now on it counts as the user's, as they do.
      }
    }
  }

  private void place(ResultFile result, Map<String, Written> before, Map<String, Path> drafted)
      throws IOException {
    Path path = pathOf(result.name());
    Written own = before.get(result.name());
    Path draft = drafted.get(result.name());
    if (draft != null) {
      if (own == null || !own.isIntactIn(folder)) {
        keepUsers(result.name());
      }
      Files.move(draft, path, ATOMIC_MOVE);
    } else if (result.attributes().type() == FileType.FOLDER
        && !Files.isDirectory(path, NOFOLLOW_LINKS)) {
      keepUsers(result.name());
      result.attributes().create(path);
    } else if (own != null && !own.attributes().equals(result.attributes())) {
      result.attributes().applyTo(path);
    }
  }

  private void keepUsers(String name) throws IOException {
    if (exists(name)) {
      rename(name, publication.nameForUsers(name, this::exists));
    }
  }

  private void rename(String from, String to) throws IOException {
    Files.move(pathOf(from), pathOf(to), ATOMIC_MOVE);
  }

  private boolean exists(String name) {
    return Files.exists(pathOf(name), NOFOLLOW_LINKS);
  }

  private Path pathOf(String name) {
    return folder.resolve(FileNames.pathOf(name));
  }
}
