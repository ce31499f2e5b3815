package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.AdmittedPod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder of pods' logs. It can't be listed, and each file is private to its job's user. */
public final class PodLogDirectory {
  private static final int FILES_KEPT = 20;

  private final Path folder;

  public PodLogDirectory(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
  }

  Path fileOf(String podUid) {
    return folder.resolve(podUid + ".log");
  }

  PodLogWriter open(AdmittedPod pod) {
    return new PodLogWriter(fileOf(pod.podUid()), pod.user());
  }

  /** Deletes all but the newest files and those of the given pods. */
  void prune(List<String> runningUids) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      // Times are read once, since a running pod's would change during the sort.
      Map<Path, Long> written =
          files
              .filter(file -> runningUids.stream().map(this::fileOf).noneMatch(file::equals))
              .collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
      var newestFirst = Map.Entry.<Path, Long>comparingByValue().reversed();
      for (var old : written.entrySet().stream().sorted(newestFirst).skip(FILES_KEPT).toList()) {
        Files.deleteIfExists(old.getKey());
      }
    }
  }
}
