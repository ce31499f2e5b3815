package io.nightgrid.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what launchers print, within a fixed size, where only the agent's user can read it. */
public final class PodLogs {
  private static final Logger LOG = LoggerFactory.getLogger(PodLogs.class);
  private static final long MAX_FILE_BYTES = 5L << 20;
  private static final int FILES_KEPT = 20;

  private final Path folder;

  public PodLogs(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
  }

  Path fileOf(String podUid) {
    return folder.resolve(podUid + ".log");
  }

  /** Copies the output until it ends. A full disk loses output, but never blocks the launcher. */
  void record(String podUid, InputStream output) {
    var buffer = new byte[8192];
    try (output) {
      for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
        append(fileOf(podUid), Arrays.copyOf(buffer, length));
      }
    } catch (IOException e) {
      LOG.debug("The output of pod {} broke off", podUid, e);
    }
  }

  /** Returns the first line of a pod's log, or "". */
  String firstLine(String podUid) {
    try (InputStream in = Files.newInputStream(fileOf(podUid))) {
      return new String(in.readNBytes(300), UTF_8).lines().findFirst().orElse("");
    } catch (IOException none) {
      return "";
    }
  }

  /** Deletes all but the newest files. */
  void prune() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      // Times are read once, since a running pod's would change during the sort.
      Map<Path, Long> written =
          files.collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
      for (var old :
          written.entrySet().stream()
              .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
              .skip(FILES_KEPT)
              .toList()) {
        Files.deleteIfExists(old.getKey());
      }
    }
  }

  private static void append(Path file, byte[] bytes) {
    try {
      if (file.toFile().length() + bytes.length > MAX_FILE_BYTES) {
        Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
      }
      Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      LOG.debug("{} can't be written", file, e);
    }
  }
}
