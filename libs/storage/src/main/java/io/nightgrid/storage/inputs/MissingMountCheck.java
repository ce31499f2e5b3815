package io.nightgrid.storage.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds out that a folder is only what lies beneath a mount which this host should have. */
public record MissingMountCheck(Path wanted, Path mounted) {
  public static final MissingMountCheck HOST =
      new MissingMountCheck(Path.of("/etc/fstab"), Path.of("/proc/self/mounts"));

  public void check(Path folder) throws IOException {
    List<Path> present = mountPoints(mounted);
    for (Path point : mountPoints(wanted)) {
      if (folder.startsWith(point) && !present.isEmpty() && !present.contains(point.toRealPath())) {
        throw new HostFaultException(
            Missing.FOLDER,
            point.toString(),
            "The job's folder %s lies in %s, which %s lists and this host has not mounted. Mount it."
                .formatted(folder, point, wanted));
      }
    }
  }

  /**
   * Returns the highest part of a folder's path that this host lacks. An empty folder above that
   * part counts too, as it is likely to be a mount point.
   */
  public static Path missingPartOf(Path folder) {
    Path part = folder;
    for (Path above = folder.getParent(); above != null; above = above.getParent()) {
      if (Files.isDirectory(above)) {
        String[] entries = above.toFile().list();
        return entries != null && entries.length == 0 ? above : part;
      }
      // What this user may not look at is there for others.
      if (isForbidden(above)) {
        return folder;
      }
      part = above;
    }
    return part;
  }

  private static boolean isForbidden(Path path) {
    try {
      Files.getLastModifiedTime(path);
      return false;
    } catch (IOException e) {
      return e instanceof AccessDeniedException;
    }
  }

  /** Both tables have the mount point in their second column, and write a space as \040. */
  private static List<Path> mountPoints(Path table) throws IOException {
    if (!Files.isReadable(table)) {
      return List.of();
    }
    return Files.readAllLines(table, ISO_8859_1).stream()
        .map(line -> line.strip().split("\\s+", -1))
        .filter(fields -> fields.length > 1 && !fields[0].startsWith("#"))
        .filter(fields -> fields[1].matches("/\\p{Graph}+"))
        .map(fields -> Path.of(fields[1].replace("\\040", " ")))
        .toList();
  }
}
