package io.nightgrid.launcher.rundirectory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.JobFolderLayout;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;

/**
 * What is in a run directory at one moment, by relative path.
 *
 * <p>The job's scratch goes with its pod. So a link that leads out of the run directory to another
 * part of scratch is listed as the file or folder that it leads to.
 */
final class RunDirectoryListing {

  private final Path root;
  private final Path workDir;

  private final Map<String, FileStamp> files = new TreeMap<>();
  private final Map<String, PathAttributes> entries = new TreeMap<>();
  private final Set<String> emptyFolders = new HashSet<>();
  private final List<Path> overflow = new ArrayList<>();
  private final List<String> unreadable = new ArrayList<>();
  private final Queue<Path> foldersToRead = new ArrayDeque<>();

  /** The real paths that are listed, each with its place in the run directory. */
  private final Map<Path, Path> places = new LinkedHashMap<>();

  private RunDirectoryListing(Path root, Path workDir) {
    this.root = root;
    this.workDir = workDir;
  }

  /** Lists the outer folders first, so that they are the last to go over the limit. */
  static RunDirectoryListing of(Path root, Path workDir) throws IOException {
    var listing = new RunDirectoryListing(root, workDir);
    listing.places.put(root.toRealPath(), root);
    listing.add(root);
    while (!listing.foldersToRead.isEmpty()) {
      listing.read(listing.foldersToRead.remove());
    }
    return listing;
  }

  Map<String, FileStamp> files() {
    return files;
  }

  /** Returns the folders and links. */
  Map<String, PathAttributes> entries() {
    return entries;
  }

  boolean hasContent(String path) {
    PathAttributes entry = entries.get(path);
    return entry != null && entry.type() == FileType.FOLDER && !emptyFolders.contains(path);
  }

  /** Returns the files and whole folders for which the limit left no room. */
  List<Path> overflow() {
    return overflow;
  }

  /** Returns a message for each path that the job's user can't read. */
  List<String> unreadable() {
    return unreadable;
  }

  /** Refuses a listing that lacks anything, as inputs and checkpoints may not. */
  RunDirectoryListing requireComplete() throws IncompleteException {
    if (!overflow.isEmpty()) {
      throw new IncompleteException(
          "A host has more than %d files and folders of the job. Remove some, or pack them into an archive."
              .formatted(JobFolderLayout.MAX_ENTRIES));
    }
    if (!unreadable.isEmpty()) {
      throw new IncompleteException("A file of the job can't be saved. " + unreadable.get(0));
    }
    return this;
  }

  private void read(Path folder) throws IOException {
    var content = new ArrayList<Path>();
    try {
      content.addAll(FileSystemUtil.listSorted(folder));
    } catch (NoSuchFileException removedBySolver) {
      entries.remove(textOf(folder));
      return;
    }
    content.removeIf(path -> path.endsWith(Dialect.CONTROL_FOLDER) && Files.isDirectory(path));
    if (content.isEmpty()) {
      emptyFolders.add(textOf(folder));
    } else if (content.size() > room() && !workDir.startsWith(folder)) {
      // With the dot, a link that stands for the folder is followed.
      overflow.add(root.relativize(folder).resolve("."));
      return;
    }
    for (Path path : content) {
      if (room() > 0 || workDir.startsWith(path)) {
        add(path);
      } else {
        overflow.add(root.relativize(path));
      }
    }
  }

  /** The run directory itself is listed, and doesn't count. */
  private int room() {
    return JobFolderLayout.MAX_ENTRIES - (entries.size() - 1) - files.size();
  }

  private void add(Path path) throws IOException {
    try {
      var found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (found.isSymbolicLink()) {
        addLink(path);
      } else {
        add(path, found);
      }
    } catch (NoSuchFileException removedBySolver) {
      // A deleted file is not an output.
    } catch (AccessDeniedException e) {
      unreadable.add(textOf(path) + ": Permission denied.");
    }
  }

  private void add(Path path, BasicFileAttributes found) throws IOException {
    if (found.isOther()) {
      return;
    }
    makeReadable(path);
    if (found.isDirectory()) {
      entries.put(
          textOf(path), PathAttributes.folder(UnixFileMode.of(path) | UnixFileMode.OWNER_ALL));
      foldersToRead.add(path);
    } else {
      files.put(textOf(path), FileStamp.of(found));
    }
  }

  /** The launcher runs as the solver's user, and so may undo a chmod that locks that user out. */
  private static void makeReadable(Path path) throws IOException {
    if (Files.isReadable(path) && (!Files.isDirectory(path) || Files.isExecutable(path))) {
      return;
    }
    try {
      UnixFileMode.grantOwnerAccess(path);
    } catch (NoSuchFileException e) {
      throw e;
    } catch (IOException anotherUsers) {
      throw new AccessDeniedException(path.toString());
    }
    if (!Files.isReadable(path)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  private void addLink(Path link) throws IOException {
    Path target = Files.readSymbolicLink(link);
    Path byName = link.resolveSibling(target).normalize();
    boolean targetExists = Files.exists(link);
    // Within a linked folder, ".." leads elsewhere than it will once that is a real folder.
    boolean staysInside =
        !target.isAbsolute()
            && byName.startsWith(root)
            && targetExists
            && Files.exists(byName)
            && Files.isSameFile(link, byName);
    if (!staysInside && targetExists) {
      Path real = link.toRealPath();
      Path listed = places.keySet().stream().filter(real::startsWith).findFirst().orElse(null);
      Path realRoot = root.toRealPath();
      if (listed != null) {
        // Scratch has another path in the next attempt, and none among the results.
        Path place = places.getOrDefault(listed, root).resolve(listed.relativize(real));
        target = FileSystemUtil.parentOf(link).relativize(place);
      } else if (real.startsWith(FileSystemUtil.parentOf(realRoot)) && !realRoot.startsWith(real)) {
        places.put(real, link);
        add(link, Files.readAttributes(link, BasicFileAttributes.class));
        return;
      }
    }
    entries.put(
        textOf(link), PathAttributes.link(target.toString().isEmpty() ? Path.of(".") : target));
  }

  private String textOf(Path path) {
    return FileNameCodec.textOf(root.relativize(path));
  }

  /** There is more than a checkpoint can hold, or something that can't be read. */
  static final class IncompleteException extends IOException {
    IncompleteException(String message) {
      super(message);
    }
  }

  /** What shows, without reading it, that a file has not changed. */
  record FileStamp(long size, Instant modified) {
    static FileStamp of(Path file) throws IOException {
      return of(Files.readAttributes(file, BasicFileAttributes.class));
    }

    static FileStamp of(BasicFileAttributes file) {
      // Setting a restored file's time is exact to the microsecond only.
      Instant modified = file.lastModifiedTime().toInstant().truncatedTo(ChronoUnit.MICROS);
      return new FileStamp(file.size(), modified);
    }

    static FileStamp of(StoredFile file) {
      return new FileStamp(file.digest().size(), file.modified());
    }
  }
}
