package io.nightgrid.storage.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds out that a folder is only what lies beneath a mount which this host should have. */
record MissingMountCheck(Path wanted, Path mounted) {
  static final MissingMountCheck HOST =
      new MissingMountCheck(Path.of("/etc/fstab"), Path.of("/proc/self/mounts"));

  void check(Path folder) throws IOException {
    List<Path> present = mountPoints(mounted);
    for (Path point : mountPoints(wanted)) {
      if (folder.startsWith(point) && !present.isEmpty() && !present.contains(point.toRealPath())) {
        throw new IOException(
            "The job's folder %s lies in %s, which %s lists and this host has not mounted. Mount it."
                .formatted(folder, point, wanted));
      }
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
