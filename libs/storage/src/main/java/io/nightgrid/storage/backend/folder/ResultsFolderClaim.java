package io.nightgrid.storage.backend.folder;

import static io.nightgrid.storage.files.FileNameCodec.unusedName;
import static io.nightgrid.storage.results.ResultsPublicationPlan.KEPT_SUFFIX;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds or takes a job's results folder on a shared file system.
 *
 * @param main the folder {@code results/<job name>}
 */
record ResultsFolderClaim(Path main, PublishingJob job) {
  /** A try is lost only to another job of the same name that claims the folder at that moment. */
  private static final int TRIES = 10;

  /** Returns the folder that the job owns, if it has published. */
  Optional<Path> find() throws IOException {
    if (job.isSameJob(ownerOf(main))) {
      return Optional.of(main);
    }
    if (!Files.isDirectory(FileSystemUtil.parentOf(main))) {
      return Optional.empty();
    }
    try (var others =
        Files.newDirectoryStream(FileSystemUtil.parentOf(main), this::mayHaveBeenMovedTo)) {
      for (Path other : others) {
        if (job.isSameJob(ownerOf(other))) {
          return Optional.of(other);
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the job's folder, which is made with these attributes if it has none. */
  Path take(PathAttributes attributes) throws IOException {
    for (int tries = 0; tries < TRIES; tries++) {
      Optional<Path> own = find();
      if (own.isPresent()) {
        if (!own.get().equals(main)) {
          ResultsPublicationPlan.noteFolderTaken(main, own.get());
        }
        return own.get();
      }
      if (isUnused(main)) {
        create(main, attributes);
      } else if (!tryToMoveAside()) {
        create(unusedSibling(job.suffix()), attributes);
      }
    }
    throw new IOException("Other jobs of this name keep taking %s.".formatted(main));
  }

  private void create(Path folder, PathAttributes attributes) throws IOException {
    attributes.create(folder);
    ResultsLedger.of(job, List.of()).createIfAbsentIn(folder);
  }

  /** Renames the main folder. Returns false if it is a newer job's, or may not be renamed. */
  private boolean tryToMoveAside() throws IOException {
    PublishingJob holder = ownerOf(main);
    Path aside = unusedSibling(holder == null ? KEPT_SUFFIX : holder.suffix());
    // If another job moves the folder first, it takes the same name, and this rename fails.
    if (job.isSameJob(holder) || !Objects.equals(holder, ownerOf(main))) {
      return true;
    }
    if (createdAt(holder).isAfter(job.createdAt())) {
      return false;
    }
    try {
      Files.move(main, aside, ATOMIC_MOVE);
    } catch (FileSystemException e) {
      return Files.exists(aside, NOFOLLOW_LINKS);
    }
    ResultsPublicationPlan.noteFolderMoved(main, aside);
    return true;
  }

  /** A colleague's private folder doesn't show its owner, but does show when it was last used. */
  private Instant createdAt(@Nullable PublishingJob holder) throws IOException {
    if (holder != null) {
      return holder.createdAt();
    }
    // A ledger that can't be looked at is not known to be absent.
    Path ledger = main.resolve(ResultsLedger.FILE);
    boolean isPrivate =
        Files.isDirectory(main) && !Files.notExists(ledger) && !Files.isReadable(ledger);
    return isPrivate ? Files.getLastModifiedTime(main).toInstant() : Instant.EPOCH;
  }

  private Path unusedSibling(String suffix) {
    Predicate<String> isTaken = name -> Files.exists(main.resolveSibling(name), NOFOLLOW_LINKS);
    return main.resolveSibling(unusedName(main.getFileName().toString(), suffix, isTaken));
  }

  /** A copy that the user has made, such as {@code NAME.bak}, has the job's ledger too. */
  private boolean mayHaveBeenMovedTo(Path other) {
    String name = other.getFileName().toString();
    return name.contains(job.suffix()) || name.startsWith(main.getFileName() + KEPT_SUFFIX);
  }

  private static @Nullable PublishingJob ownerOf(Path folder) throws IOException {
    try {
      return Files.isDirectory(folder) ? ResultsLedger.read(folder).owner() : null;
    } catch (AccessDeniedException anotherUsers) {
      return null;
    }
  }

  /** An empty folder is used as it is, since the user may have made it for this purpose. */
  private static boolean isUnused(Path folder) throws IOException {
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      return !Files.exists(folder, NOFOLLOW_LINKS);
    }
    return FileSystemUtil.listSorted(folder).stream().allMatch(AtomicFiles::isDraft);
  }
}
