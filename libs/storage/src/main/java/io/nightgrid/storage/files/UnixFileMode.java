package io.nightgrid.storage.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** The permission bits of files and folders. A folder's setgid bit is always kept. */
public final class UnixFileMode {
  public static final int ALL = 0777;
  public static final int OWNER_ALL = 0700;
  public static final int OWNER_READ = 0400;
  public static final int OWNER_READ_WRITE = 0600;

  private static final int SETGID = 02000;
  private static final String MODE = "unix:mode";

  private UnixFileMode() {}

  public static int of(Path path) throws IOException {
    return withSpecialBits(path) & ALL;
  }

  static int withSpecialBits(Path path) throws IOException {
    return (int) Files.getAttribute(path, MODE) & 07777;
  }

  /** Calls chmod only if the mode differs, since some file servers refuse it or drop ACLs. */
  public static void set(Path path, int mode) throws IOException {
    int present = withSpecialBits(path);
    int wanted = mode | (present & SETGID);
    if (wanted != present) {
      Files.setAttribute(path, MODE, wanted);
    }
  }

  /** Lets the owner read a file, or use a folder, whose mode forbids it. */
  public static void grantOwnerAccess(Path path) throws IOException {
    int needed = Files.isDirectory(path) ? OWNER_ALL : OWNER_READ;
    int present = of(path);
    if ((present & needed) != needed) {
      set(path, present | needed);
    }
  }

  /** Makes a folder with this mode whatever the umask, unless the name is taken. */
  public static void createFolder(Path folder, int mode) throws IOException {
    try {
      Files.createDirectory(folder, atMost(mode));
    } catch (FileAlreadyExistsException madeByAnother) {
      return;
    }
    int inherited = withSpecialBits(folder) & SETGID;
    set(folder, mode);
    if ((withSpecialBits(folder) & SETGID) < inherited) {
      createAgainUnderUmask(folder, mode);
    }
  }

  /**
   * The kernel clears the setgid bit at a chmod by a user who is not in the folder's group. Only
   * mkdir can then give both the bit and the mode, and Java can't set its own umask.
   */
  private static void createAgainUnderUmask(Path folder, int mode) throws IOException {
    try {
      Files.delete(folder);
    } catch (DirectoryNotEmptyException usedByAnother) {
      return;
    }
    String umask = Integer.toOctalString(~mode & ALL);
    Process mkdir =
        new ProcessBuilder("sh", "-c", "umask $0 && mkdir -- \"$(cat)\"", umask).start();
    try (OutputStream name = mkdir.getOutputStream()) {
      name.write(FileNameCodec.bytesOf(folder));
    }
    mkdir.onExit().join();
    if (!Files.isDirectory(folder)) {
      throw new IOException("The folder %s could not be made.".formatted(folder));
    }
  }

  /** Returns the attribute with which a new file is never open to more users than this mode. */
  public static FileAttribute<?> atMost(int mode) {
    var letters = new StringBuilder("rwxrwxrwx");
    for (int place = 0; place < letters.length(); place++) {
      if ((mode & (OWNER_READ >> place)) == 0) {
        letters.setCharAt(place, '-');
      }
    }
    return PosixFilePermissions.asFileAttribute(
        PosixFilePermissions.fromString(letters.toString()));
  }
}
