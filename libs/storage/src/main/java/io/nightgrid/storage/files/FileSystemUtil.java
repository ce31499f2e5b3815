package io.nightgrid.storage.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** File operations that {@link Files} lacks. Other processes may be using the same folders. */
public final class FileSystemUtil {

  private FileSystemUtil() {}

  /** Waits until a file's content, or a folder's list of names, is on disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  public static Path parentOf(Path file) {
    return Objects.requireNonNull(file.getParent());
  }

  /** Makes a folder, unless it exists, in which everyone may write who may write in its parent. */
  public static void createSharedFolder(Path folder) throws IOException {
    if (Files.exists(folder)) {
      return;
    }
    Path parent = parentOf(folder);
    UnixFileMode.createFolder(folder, UnixFileMode.withSpecialBits(parent));
    Object group = Files.getAttribute(parent, "unix:gid");
    try {
      if (!group.equals(Files.getAttribute(folder, "unix:gid"))) {
        Files.setAttribute(folder, "unix:gid", group);
      }
    } catch (FileSystemException notAMember) {
      // It keeps the user's own group, as any folder that the user makes there does.
    }
  }

  /** Returns what is in a folder, in order. */
  public static List<Path> listSorted(Path folder) throws IOException {
    try (Stream<Path> content = Files.list(folder)) {
      return content.sorted().toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Deletes a file or a folder of this user's, if it exists. No link is followed. */
  public static void deleteTree(Path path) throws IOException {
    try {
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        UnixFileMode.grantOwnerAccess(path);
        for (Path inner : listSorted(path)) {
          deleteTree(inner);
        }
      }
      Files.delete(path);
    } catch (NoSuchFileException absent) {
      // Another process may be removing it too.
    }
  }

  /** Returns the regular files below a folder. A file that is deleted meanwhile is left out. */
  public static Map<Path, BasicFileAttributes> filesBelow(Path folder) throws IOException {
    var files = new TreeMap<Path, BasicFileAttributes>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()) {
              files.put(file, attributes);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    return files;
  }

  /** Says what went wrong. The commonest exceptions carry a path and no reason. */
  public static String describe(IOException e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": Permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": No such file or directory";
    }
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + ": File exists";
    }
    return Objects.requireNonNullElse(e.getMessage(), e.toString());
  }

  /** Renames a file to the first free one of NAME.1, NAME.2 and so on. */
  public static void moveToNumberedName(Path file) throws IOException {
    int number = 1;
    while (Files.exists(file.resolveSibling(file.getFileName() + "." + number))) {
      number++;
    }
    Files.move(file, file.resolveSibling(file.getFileName() + "." + number));
  }
}
