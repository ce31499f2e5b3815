package io.nightgrid.storage.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * All that is kept of a file, a folder or a symbolic link, apart from a file's content.
 *
 * @param mode the permission bits; 0 for a link, and where they were not recorded
 * @param target where a link leads; empty for any other type
 */
public record PathAttributes(FileType type, int mode, String target) {
  /** A file whose mode was not recorded. A copy gets the mode of any new file. */
  public static final PathAttributes PLAIN_FILE = file(0);

  public PathAttributes {
    requireNonNull(type, "type");
    target = requireNonNullElse(target, "");
    mode &= UnixFileMode.ALL;
  }

  public static PathAttributes file(int mode) {
    return new PathAttributes(FileType.FILE, mode, "");
  }

  public static PathAttributes folder(int mode) {
    return new PathAttributes(FileType.FOLDER, mode, "");
  }

  public static PathAttributes link(Path target) {
    return new PathAttributes(FileType.LINK, 0, FileNameCodec.textOf(target));
  }

  /** Describes a path itself, and not what it may link to. */
  public static PathAttributes of(Path path) throws IOException {
    var found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (found.isSymbolicLink()) {
      return link(Files.readSymbolicLink(path));
    }
    return found.isDirectory() ? folder(UnixFileMode.of(path)) : file(UnixFileMode.of(path));
  }

  /** Makes the folder, the link or an empty file. A file needs {@link #applyTo} once written. */
  public void create(Path path) throws IOException {
    if (type == FileType.LINK) {
      Files.createSymbolicLink(path, FileNameCodec.pathOf(target));
    } else if (mode != 0 && type == FileType.FOLDER) {
      UnixFileMode.createFolder(path, mode | UnixFileMode.OWNER_ALL);
    } else if (mode != 0) {
      Files.createFile(path, UnixFileMode.atMost(mode | UnixFileMode.OWNER_READ_WRITE));
    } else if (type == FileType.FOLDER) {
      createUnderUmask(path);
    } else {
      Files.createFile(path);
    }
  }

  private static void createUnderUmask(Path folder) throws IOException {
    try {
      Files.createDirectory(folder);
    } catch (FileAlreadyExistsException madeByAnother) {
      // It is used as it is.
    }
  }

  public void applyTo(Path path) throws IOException {
    if (mode != 0) {
      UnixFileMode.set(path, mode);
    }
  }

  /** What a name in a folder stands for. */
  public enum FileType {
    FILE,
    FOLDER,
    LINK
  }
}
