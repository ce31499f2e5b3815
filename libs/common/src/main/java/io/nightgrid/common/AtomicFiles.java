package io.nightgrid.common;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** Replaces a file by renaming a draft over it, so that a reader never sees half of the content. */
public final class AtomicFiles {
  private static final String DRAFT_PREFIX = ".draft-";

  /** Creates a file or a link at a path that does not exist yet. */
  @FunctionalInterface
  public interface DraftWriter {
    void write(Path draft) throws IOException;
  }

  private AtomicFiles() {}

  /** Replaces the file with what the writer creates. If the writer fails, nothing changes. */
  public static void replace(Path file, DraftWriter writer) throws IOException {
    Path draft = draftOf(file);
    try {
      writer.write(draft);
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public static void write(Path file, String text) throws IOException {
    replace(file, draft -> Files.writeString(draft, text));
  }

  /** Leaves the old text or the new even if the host crashes. */
  public static void writeDurably(Path file, String text) throws IOException {
    replace(file, draft -> createDurably(draft, text));
  }

  /**
   * Durably creates a file. On NFS too, link() is atomic and never replaces a file.
   *
   * @return false if the name is taken
   */
  public static boolean createIfAbsent(Path file, String text) throws IOException {
    Path draft = draftOf(file);
    try {
      Files.createLink(file, createDurably(draft, text));
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Path createDurably(Path draft, String text) throws IOException {
    Files.writeString(draft, text, CREATE_NEW, WRITE);
    // One sync at the end: with the SYNC option, each block would wait for the disk.
    try (FileChannel channel = FileChannel.open(draft)) {
      channel.force(true);
    }
    return draft;
  }

  public static void symlink(Path link, Path target) throws IOException {
    replace(link, draft -> Files.createSymbolicLink(draft, target));
  }

  /** Durably creates a draft that only this user can read. The draft is opened only once. */
  public static void createPrivate(Path draft, byte[] content) throws IOException {
    var mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    Set<OpenOption> options = Set.of(CREATE_NEW, WRITE, SYNC);
    try (OutputStream out = Channels.newOutputStream(Files.newByteChannel(draft, options, mode))) {
      out.write(content);
    }
  }

  /** Returns an unused, hidden name in the file's folder. */
  public static Path draftOf(Path file) {
    return file.resolveSibling(DRAFT_PREFIX + UUID.randomUUID());
  }

  public static boolean isDraft(Path file) {
    return file.getFileName().toString().matches(Pattern.quote(DRAFT_PREFIX) + "[-0-9a-f]{36}");
  }
}
