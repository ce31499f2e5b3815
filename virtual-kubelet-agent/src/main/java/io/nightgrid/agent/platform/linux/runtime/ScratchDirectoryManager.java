package io.nightgrid.agent.platform.linux.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * The folder that holds one private folder for each pod. What is in those belongs to a job's user
 * and may be made to mislead, so no link in them is ever followed.
 */
public final class ScratchDirectoryManager {
  private static final int MAX_OUTCOME_BYTES = 4096;

  /** Short, because MPI puts sockets below it, and a socket's path ends at 107 bytes. */
  private static final Pattern FOLDER_NAME = Pattern.compile("ng-[0-9a-f]{8}(\\.tmp)?");

  private final Path root;
  private final boolean privileged;

  public ScratchDirectoryManager(Path root, long agentUser) throws IOException {
    this.root = root;
    this.privileged = agentUser == 0;
    if (!Files.isDirectory(root)) {
      Files.createDirectories(root);
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  static Path outcomeFile(Path folder) {
    return folder.resolve(".outcome");
  }

  /** Where all may write to the root, as to {@code /tmp}, a job can replace its own folder. */
  static void requireFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      throw new IOException(folder + " was removed or replaced");
    }
  }

  static boolean hasOutcome(Path folder) {
    return Files.exists(outcomeFile(folder), NOFOLLOW_LINKS);
  }

  /** Returns a new, empty folder of the agent's own. */
  Path create() throws IOException {
    return createPrivate(root.resolve("ng-%08x".formatted(ThreadLocalRandom.current().nextInt())));
  }

  static Path createPrivate(Path folder) throws IOException {
    return Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Returns the folder beside a pod's own that holds its {@code /tmp}, if it is isolated. */
  static Path temporaryFolder(Path folder) {
    return folder.resolveSibling(folder.getFileName() + ".tmp");
  }

  void changeOwner(Path folder, long user, long group) throws IOException {
    if (privileged) {
      Files.setAttribute(folder, "unix:gid", (int) group, NOFOLLOW_LINKS);
      Files.setAttribute(folder, "unix:uid", (int) user, NOFOLLOW_LINKS);
    }
  }

  /** Returns the start of the outcome file, if that is a plain file of the job's user. */
  Optional<String> takeOutcome(Path folder, long user) {
    Path file = outcomeFile(folder);
    try {
      // With the folder taken back, the file can't be swapped between the check and the reading.
      changeOwner(folder, 0, 0);
      requireFolder(folder);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || ProcfsReader.ownerOf(file) != user) {
        return Optional.empty();
      }
      try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
        // Dropping what doesn't decode, such as half a character, keeps the text within the limit.
        String text = new String(in.readNBytes(MAX_OUTCOME_BYTES), UTF_8).replace("\uFFFD", "");
        return Optional.of(text).filter(content -> !content.isEmpty());
      }
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** Removes a pod's folder. {@code rm} does so at any depth, and safely against swapped links. */
  void wipe(Path folder) throws IOException {
    if (!privileged && Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      SystemCommandRunner.run("chmod", "-R", "u+rwX", "--", folder.toString());
    }
    SystemCommandRunner.run(
        "rm",
        "-rf",
        "--one-file-system",
        "--",
        folder.toString(),
        temporaryFolder(folder).toString());
  }

  /** Removes every pod's folder, and nothing else: the root may be shared with other files. */
  void wipeAll() throws IOException {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(
            root, entry -> FOLDER_NAME.matcher(entry.getFileName().toString()).matches())) {
      for (Path folder : folders) {
        wipe(folder);
      }
    }
  }
}
